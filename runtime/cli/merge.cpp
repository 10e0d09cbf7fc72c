#include "history/merge.h"

#include <memory>

#include "cli/command.h"
#include "cli/json_output.h"
#include "report/summary.h"

namespace paretest {
namespace {

struct MergeOptions {
  std::string into;
  std::vector<std::string> others;
  bool check_shards = false;
  bool json = false;
};

std::string trouble_text(const IncompleteShards& set) {
  std::vector<std::string> numbers;
  for (const std::size_t shard : set.missing) numbers.push_back(std::to_string(shard + 1));
  return fmt::format("the last shard in {} was one of {} shards, but {} {} {}",
                     set.history.string(), set.shard_count,
                     numbers.size() == 1 ? "shard" : "shards", some_of(numbers),
                     set.disagreed ? "did not finish with the same plan" : "did not arrive");
}

std::string next_step(const IncompleteShards& set) {
  return set.disagreed ? "some tests may have run in no shard: start all of them from the same "
                         "history and commit, with the same budget and ctest options"
                       : "merge the history of every shard, and run again any that was stopped";
}

Json result_json(const Merged& merged) {
  Json sets = Json::array();
  for (const IncompleteShards& set : merged.incomplete) {
    Json missing = Json::array();
    for (const std::size_t shard : set.missing) missing.push_back(shard + 1);
    sets.push_back({{"history", set.history.string()},
                    {"configuration", set.configuration},
                    {"shards", set.shard_count},
                    {"missing", missing},
                    {"disagreed", set.disagreed}});
  }
  return {{"runs_added", merged.runs_added},
          {"runs", merged.runs},
          {"tests_updated", merged.states_changed},
          {"incomplete_shards", sets}};
}

ExitCode merge(const MergeOptions& options) {
  if (options.into.empty()) {
    throw UserError{ExitCode::usage, "--into is empty",
                    "name the history that is to hold the result"};
  }
  const std::vector<fs::path> others(options.others.begin(), options.others.end());
  const Merged merged = merge_histories(options.into, others);
  if (options.json) {
    print_json(result_json(merged));
  } else {
    fmt::print("added {} to {}, which now has {}\n", counted(merged.runs_added, "run"),
               options.into, merged.runs);
  }
  for (const IncompleteShards& set : merged.incomplete) {
    fmt::print(stderr, "paretest: {}: {}\n  next: {}\n", options.check_shards ? "error" : "warning",
               trouble_text(set), next_step(set));
  }
  return options.check_shards && !merged.incomplete.empty() ? ExitCode::incomplete_shards
                                                            : ExitCode::success;
}

}  // namespace

Command merge_command() {
  const auto options = std::make_shared<MergeOptions>();
  return {
      "merge",
      "Join the histories of shards, branches or machines",
      "Order and repetition do not matter, and only the --into file is written.\n\n"
      "Example:\n  paretest merge --into history.db --check-shards shards/*.db",
      {{"--into", "DB", "The history that gains the others. Made if need be", &options->into, true},
       {"others", "OTHER", "The histories to add", &options->others, true},
       {"--check-shards", "",
        "After merging, exit with 8 if a shard is missing or had another commit or plan",
        &options->check_shards},
       json_option(options->json)},
      [options] { return merge(*options); }};
}

}  // namespace paretest
