// Adds make-believe runs to a history, and prints what recording them cost.
//
//   long_history HISTORY RUNS
//
// It goes on with the tests of the history's last run, or else invents 10,000. Every run has every
// test. Each changes one of 200 functions, and every third change breaks up to 40 tests for a few
// runs. Every 250th breaks half of the suite. Twenty tests are flaky, and ten stay broken.

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "history/ledger.h"
#include "history/revealed_faults.h"

namespace paretest {
namespace {

constexpr std::size_t invented_tests = 10'000;
constexpr unsigned function_count = 200;
constexpr Microseconds run_interval_us = 3'000'000'000;

class Project {
 public:
  Project(History& history, TestNames& names, int runs) : history_(history), names_(names) {
    if (const std::vector<Run> earlier = read_runs(history); !earlier.empty()) {
      run_ = earlier.back();
      usual_ = read_results(history, run_.id);
    } else {
      run_.started_us = now_us() - runs * run_interval_us;
      while (usual_.size() < invented_tests) invent_test();
    }
    broken_until_.resize(usual_.size());
  }

  /// Returns the CPU time of recording the run, in milliseconds. To save time, the faults are
  /// brought up to date only for every hundredth run and the one before it.
  double run(int number) {
    const unsigned changed = random_() % function_count;
    const bool is_wide = number % 250 == 125;
    const int fixed_at = number == 3 ? INT32_MAX : number + 1 + static_cast<int>(random_() % 5);
    const unsigned victims = is_wide           ? 5000
                             : number == 3     ? 10
                             : number % 3 == 2 ? random_() % 41
                                               : 0;
    std::vector<Result> results = usual_;
    std::vector<Failure> failures;
    for (std::size_t index = 0; index < results.size(); ++index) {
      const bool is_reached = is_wide || index % function_count == changed;
      Result& result = results[index];
      result.novelty =
          is_reached || broken_until_[index] == number ? Novelty::direct : Novelty::unchanged;
      result.wall_us += static_cast<Microseconds>(random_() % (1 + result.wall_us / 5));
      result.cpu_us =
          result.wall_us - static_cast<Microseconds>(random_() % (1 + result.wall_us / 20));
      const std::size_t place = is_wide ? index : index / function_count;
      if (number > 1 && is_reached && place < victims) {
        broken_until_[index] = std::max(broken_until_[index], fixed_at);
      }
      const bool flakes = index % 500 == 499 && random_() % 50 == 0;
      result.outcome = number < broken_until_[index] || flakes ? Outcome::failed : Outcome::passed;
      if (result.outcome == Outcome::passed) continue;
      failures.push_back(
          {result.test, result.outcome,
           fmt::format("Expected equality of these values:\n  compute({})\n    Which "
                       "is: {}\n  expected",
                       index, broken_until_[index]),
           fmt::format("tests/part_{}_test.cpp:{}", index / 50, index % 50 * 9)});
      if (is_reached) failures.back().suspects = {fmt::format("app::step_{}(int)", changed)};
    }
    run_.uid = run_.build_stamp = random_();
    run_.commit = fmt::format("{:016x}", run_.uid);
    run_.started_us += run_interval_us;
    run_.tests_run = run_.tests_total = results.size();
    run_.tests_failed = failures.size();
    const std::clock_t start = std::clock();
    if (number % 100 == 0) {
      record_run(history_, names_, run_, results, failures, Review::unsettled);
    } else {
      const RunId id = add_run(history_, run_, results, failures);
      Evidence(history_, names_).add(id, results);
      if (number % 100 == 99) rebuild_ledger(history_);
    }
    return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }

 private:
  void invent_test() {
    const std::size_t index = usual_.size();
    const auto wall_us = static_cast<Microseconds>(std::lognormal_distribution(7.0, 1.5)(random_));
    usual_.push_back(
        {.test = names_.intern(fmt::format("unit:Part{}Test.HandlesCase{}", index / 50, index)),
         .wall_us = wall_us,
         .instructions = wall_us * 2000 + random_() % 2000});
  }

  History& history_;
  TestNames& names_;
  std::mt19937_64 random_{1};
  Run run_;
  std::vector<Result> usual_;
  std::vector<int> broken_until_;
};

void grow(History& history, int runs) {
  TestNames names(history);
  Project project(history, names, runs);
  for (int number = 1; number <= runs; ++number) {
    const double record_ms = project.run(number);
    if (number % 100 != 0) continue;
    const std::clock_t start = std::clock();
    const RevealedFaults revealed(history, names);
    fmt::print("run {}: {:.1f} ms to record a run, {:.1f} ms to read the faults\n", number,
               record_ms, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
}

}  // namespace
}  // namespace paretest

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: long_history HISTORY RUNS");
  const int runs = std::stoi(argv[2]);
  paretest::update_history(argv[1],
                           [&](paretest::History& history) { paretest::grow(history, runs); });
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
