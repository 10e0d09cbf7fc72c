#pragma once

// The log of runs: what each test did each time. It only grows.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "history/outcome.h"
#include "history/test_names.h"
#include "support/digest.h"
#include "support/units.h"

namespace paretest {

using RunId = std::int64_t;

enum class RunKind { complete, interrupted, imported };

/// One ctest command.
struct Run {
  RunId id = 0;    ///< Local to one history.
  Digest uid = 0;  ///< The same in every history that holds the run.
  RunKind kind = RunKind::complete;
  std::string configuration;
  Microseconds started_us = 0;
  std::string commit;  ///< Both empty without git.
  std::string branch;
  Digest build_stamp = 0;  ///< Equal for two runs only if no target was linked in between.
  std::string budget;      ///< The one that was obeyed. Empty if everything ran.
  int jobs = 1;
  std::size_t tests_run = 0;
  std::size_t tests_failed = 0;
  std::size_t tests_total = 0;          ///< Those that ctest would have run without a budget.
  std::optional<double> coverage_kept;  ///< From 0 to 1, under a budget.
  Microseconds full_us = 0;             ///< What all the tests would have taken.
  Microseconds begin_us = 0;            ///< Paretest's own time before the tests.
  Microseconds testing_us = 0;
  Microseconds finish_us = 0;   ///< Paretest's own time after them.
  Microseconds listing_us = 0;  ///< The part of `begin_us` in which ctest listed its tests.
  Microseconds gap_us = 0;      ///< ctest's own time for each launch.
  double pace = 1;              ///< This machine's CPU time for one unit of stored CPU time.
  double contention = 1;        ///< How much other programs on it stretched that time.
  std::size_t shard = 0;        ///< From 0.
  std::size_t shard_count = 1;
  Digest deal = 0;  ///< The same for shards that divided the tests alike. 0 without shards.
};

/// What had happened to a test's code and inputs since its previous result in the same
/// configuration. The numbers are stored.
enum class Novelty : std::uint8_t {
  first = 0,      ///< It had no previous result.
  unchanged = 1,  ///< Nothing, for certain.
  unknown = 2,
  indirect = 3,  ///< A change could reach it through start-up code or shared state.
  direct = 4,    ///< It had executed code, or read an input, that has changed.
};

/// One attempt at one test. A test's attempts in a run are stored in order.
struct Result {
  TestId test = 0;
  Outcome outcome = Outcome::passed;
  Novelty novelty = Novelty::first;
  Microseconds wall_us = 0;  ///< With its process's start-up if it has the process to itself.
  Microseconds cpu_us = 0;
  std::optional<Instructions> instructions;
  Digest launch = 0;  ///< Tells a retry from the same test under another command. Not stored.
  /// Its place, from 1, in the order in which a budget would have taken the directly affected
  /// tests. Worked out only for runs that a backtest scores. Otherwise 0.
  std::uint32_t rank = 0;
};

/// The detail of a result that neither passed nor was skipped.
struct Failure {
  TestId test = 0;
  Outcome outcome = Outcome::failed;
  std::string message;
  std::string location;  ///< "file:line", or empty.
  /// The changed functions (demangled) and inputs that the test had depended on.
  std::vector<std::string> suspects;
  /// Empty, or for each suspect the number of tests that depended on it and passed in this run.
  std::vector<std::uint32_t> suspect_passes;
};

[[nodiscard]] bool has_run(History& history, Digest uid);

[[nodiscard]] bool has_results(History& history, RunId run);

/// For a run that has none.
void write_results(History& history, RunId run, std::span<const Result> results);

/// Stores a run, and returns its id.
RunId add_run(History& history, const Run& run, std::span<const Result> results,
              std::span<const Failure> failures);

/// Every run, oldest first.
[[nodiscard]] std::vector<Run> read_runs(History& history);

/// Empty if the run's detail has been pruned.
[[nodiscard]] std::vector<Result> read_results(History& history, RunId run);

[[nodiscard]] std::vector<Failure> read_failures(History& history, RunId run);

}  // namespace paretest
