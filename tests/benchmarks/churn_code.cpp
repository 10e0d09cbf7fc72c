// Ages the recordings of a real history as everyday edits would.
//
//   churn_code HISTORY RUNS
//
// Each run gives 60 of the recorded functions a new version, and so rewrites the coverage of every
// test that executes one. Ten runs share a transaction, which ends as an ingest's does. The last
// puts the code back, so that the history fits its build again.

#include <fmt/core.h>

#include <ctime>
#include <random>

#include "history/compaction.h"
#include "history/runs.h"
#include "history/suite_state.h"

namespace paretest {
namespace {

constexpr int runs_per_transaction = 10;
constexpr int edits_per_run = 60;

class Editor {
 public:
  /// Undoes the earlier edits, and makes this many new ones.
  void edit(History& history, int edits) {
    TestNames names(history);
    const std::string configuration = read_runs(history).back().configuration;
    SuiteState state = read_suite_state(history, names, configuration, [](Digest) { return true; });
    const FunctionCatalog edited = edited_copy(state.catalog, edits);
    Translator translator(edited, state.catalog);
    std::vector<Digest> keys;
    for (auto& [key, launch] : state.launches) {
      keys.push_back(key);
      for (TestState& test : launch.tests) test.recording = translator.translate(test.recording);
    }
    write_suite_state(history, names, configuration, state, keys);
    const std::clock_t start = std::clock();
    if (const std::size_t dropped = tidy_catalog(history, Tidying::when_due); dropped > 0) {
      fmt::print("dropped {} of {} function versions in {:.2f} s\n", dropped, state.catalog.size(),
                 static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
  }

 private:
  /// Each id stands for the next version of its function.
  FunctionCatalog edited_copy(const FunctionCatalog& catalog, int edits) {
    std::unordered_map<Digest, Digest> next;
    for (FunctionId id = 0; id < catalog.size(); ++id) {
      const FunctionVersion& function = catalog[id];
      next[function.key] = originals_.try_emplace(function.key, function.fingerprint).first->second;
    }
    while (edits-- > 0) next[catalog[random_() % catalog.size()].key] = random_();
    FunctionCatalog copy;
    for (FunctionId id = 0; id < catalog.size(); ++id) {
      const FunctionVersion& function = catalog[id];
      // A catalog has each fingerprint once, so the versions that no test uses take made-up ones.
      const bool is_used = function.fingerprint ==
                           current_.try_emplace(function.key, function.fingerprint).first->second;
      copy.intern({function.key, is_used ? next[function.key] : random_(), function.symbol});
    }
    current_ = std::move(next);
    return copy;
  }

  std::mt19937_64 random_{1};
  std::unordered_map<Digest, Digest> originals_;  // Fingerprints by key.
  std::unordered_map<Digest, Digest> current_;
};

}  // namespace
}  // namespace paretest

int main(int argc, char** argv) try {
  using namespace paretest;
  if (argc != 3) throw std::invalid_argument("usage: churn_code HISTORY RUNS");
  Editor editor;
  for (int left = std::stoi(argv[2]) / runs_per_transaction; left >= 0; --left) {
    update_history(argv[1], [&](History& history) {
      editor.edit(history, left > 0 ? runs_per_transaction * edits_per_run : 0);
    });
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
