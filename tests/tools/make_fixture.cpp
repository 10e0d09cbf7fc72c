// make_fixture HISTORY: writes a small made-up history that uses every table, and prints what it
// holds. tests/fixtures/make.sh calls it when a new format is released.

#include "history/history_text.h"
#include "history/job.h"
#include "history/prune.h"
#include "history/query.h"

namespace paretest {
namespace {

void make(const fs::path& path) {
  Job job;
  job.run = {.configuration = "Debug GNU-12",
             .started_us = 1'700'000'000'000'000,
             .commit = "0123abcd",
             .branch = "main",
             .budget = "30s",
             .jobs = 2,
             .tests_run = 3,
             .tests_failed = 1,
             .tests_total = 4,
             .coverage_kept = 0.75,
             .full_us = 900,
             .begin_us = 10,
             .testing_us = 800,
             .finish_us = 20,
             .listing_us = 5,
             .gap_us = 7,
             .pace = 1.25,
             .contention = 1.5};
  job.cases = {"unit:Cart.Adds", "unit:Cart.Rounds", "unit:Café.Opens"};
  const auto run = [&](Digest version, Outcome adds, Outcome rounds, Outcome opens) {
    job.run.started_us += 60'000'000;
    job.run.build_stamp = job.version = version;
    job.outcomes = {{job.cases[0], adds}, {job.cases[1], rounds}, {job.cases[2], opens}};
    job.store(path);
  };
  using enum Outcome;
  run(1, passed, passed, passed);
  run(2, failed, crashed, passed);
  run(3, passed, passed, passed);
  job.novelty = Novelty::unchanged;
  run(3, passed, passed, timed_out);
  job.novelty = Novelty::direct;
  run(4, failed, passed, passed);
  job.run.configuration = "Debug GNU-12 address";
  job.run.shard_count = 2;
  job.run.deal = 77;
  job.deal = {77, 78, {{1, 2}, {3}}};
  run(4, skipped, passed, not_run);

  update_history(path, [](History& history) {
    const TestNames names(history);
    Evidence evidence(history, names);
    decide(evidence, DecisionKind::confirm, read_ledger(evidence).faults.at(0).streaks, "rounding");
    history.exec("UPDATE decision SET decided_us = 1700000999000000");
  });
  prune_history(path, {.last_runs = 4}, 0);
}

}  // namespace
}  // namespace paretest

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: make_fixture HISTORY");
  paretest::make(argv[1]);
  fmt::print("{}", paretest::history_text(argv[1]));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
