#include "planning/own_time.h"

#include <algorithm>
#include <cmath>

#include "planning/suite.h"
#include "planning/timing.h"

namespace paretest {
namespace {

constexpr std::size_t telling_runs = 7;

// The work of storing, in about microseconds. Only the proportions matter.
constexpr double work_of_run = 15'000;
constexpr double work_of_function = 0.6;
constexpr double work_of_launch = 150;
constexpr double work_of_held_test = 4;
constexpr double work_of_test = 15;
constexpr double work_of_block_word = 0.1;

// Planning reads all that a full run stores, and writes none of it.
constexpr double planning_share = 0.5;
// No run's row holds ctest's own start and end, or the removal of the run's folder.
constexpr Microseconds unseen_us = 25'000;

/// The tests of one executable.
struct Holding {
  double functions = 0;
  double launches = 0;
  double tests = 0;
  double block_words = 0;

  [[nodiscard]] double program_work() const { return work_of_function * functions; }
  [[nodiscard]] double launch_work() const {
    return work_of_launch + work_of_held_test * tests / launches;
  }
  [[nodiscard]] double test_work() const {
    return work_of_test + work_of_block_word * block_words / tests;
  }
  /// Takes the tests to lie in as many launches as they can.
  [[nodiscard]] double work_for(double test_count) const {
    return program_work() + launch_work() * std::min(launches, test_count) +
           test_work() * test_count;
  }
};

/// A CTest name can hold a colon too, so this may be no executable of the suite.
std::string_view executable_of(std::string_view test) {
  const std::size_t colon = test.find(':');
  return test.substr(0, colon == std::string_view::npos ? 0 : colon);
}

class Holdings {
 public:
  Holdings(const Suite& suite, const ProgramSize& size_of) {
    for (const SuiteLaunch& launch : suite.launches) {
      if (launch.tests.empty()) {
        of_launch.push_back(0);
        continue;
      }
      const Test& first = suite.tests[launch.tests[0]];
      const std::string_view name = first.is_case ? executable_of(first.name) : "";
      const auto [entry, added] = numbers_.try_emplace(name, all.size());
      Holding& holding = added ? all.emplace_back() : all[entry->second];
      of_launch.push_back(entry->second);
      ++holding.launches;
      for (const TestIndex test : launch.tests) add(holding, suite.tests[test].state, size_of);
    }
  }

  [[nodiscard]] double work_of(const StoredRun& run) const {
    double work = work_of_run;
    for (const auto& [name, count] : run.tests) {
      const auto number = numbers_.find(name);
      const auto tests = static_cast<double>(count);
      work += number != numbers_.end() ? all[number->second].work_for(tests) : work_of_test * tests;
    }
    return work;
  }

  [[nodiscard]] double work_of_all() const {
    double work = work_of_run;
    for (const Holding& holding : all) work += holding.work_for(holding.tests);
    return work;
  }

  std::vector<Holding> all;
  std::vector<std::uint32_t> of_launch;

 private:
  static void add(Holding& holding, const TestState* state, const ProgramSize& size_of) {
    ++holding.tests;
    if (state == nullptr || !state->recording.program || state->recording.parts.empty()) return;
    const Recording& recording = state->recording;
    holding.block_words += static_cast<double>(recording.parts[0].footprint->blocks.size());
    if (holding.functions == 0)
      holding.functions = static_cast<double>(size_of(*recording.program));
  }

  std::map<std::string_view, std::uint32_t> numbers_;
};

/// The positions of the latest complete runs that `wanted` accepts.
template <typename Wanted>
std::vector<std::size_t> latest(std::span<const Run> runs, Wanted wanted) {
  std::vector<std::size_t> found;
  for (std::size_t index = runs.size(); index-- > 0 && found.size() < telling_runs;) {
    const Run& run = runs[index];
    if (run.kind == RunKind::complete && run.testing_us > 0 && wanted(index))
      found.push_back(index);
  }
  return found;
}

/// The latest runs that had a budget, or else the latest of any kind.
std::vector<std::size_t> latest_budgeted(std::span<const Run> runs) {
  const auto found = latest(runs, [&](std::size_t index) { return !runs[index].budget.empty(); });
  return found.empty() ? latest(runs, [](std::size_t) { return true; }) : found;
}

/// What `time_us` of one of `runs` would take on a machine as busy as that of the last.
Microseconds as_busy_as_last(Microseconds time_us, const Run& run, std::span<const Run> runs) {
  return std::llround(static_cast<double>(time_us) / run.contention * runs.back().contention);
}

/// What ctest and Paretest do before the first test. After a build that is more, since changed
/// programs are compared with their recordings and asked for their cases.
double predict_start_us(std::span<const Run> runs, bool after_build, double planning_us) {
  std::vector<std::size_t> alike = latest(runs, [&](std::size_t index) {
    return index > 0 && !runs[index].budget.empty() &&
           (runs[index].build_stamp != runs[index - 1].build_stamp) == after_build;
  });
  if (alike.empty()) alike = latest_budgeted(runs);
  std::vector<double> times_us;
  for (const std::size_t index : alike) {
    const Run& run = runs[index];
    const Microseconds start_us = as_busy_as_last(run.begin_us + reading_time_us(run), run, runs);
    times_us.push_back(static_cast<double>(start_us) + (run.budget.empty() ? planning_us : 0));
  }
  return median(times_us, 0.0);
}

}  // namespace

std::vector<StoredRun> read_stored_runs(History& history, const TestNames& names,
                                        std::span<const Run> runs) {
  std::vector<StoredRun> stored;
  for (const std::size_t index : latest_budgeted(runs)) {
    std::map<std::string_view, std::size_t> tests;
    for (const Result& result : read_results(history, runs[index].id)) {
      ++tests[executable_of(names[result.test])];
    }
    if (tests.empty()) continue;
    stored.push_back(
        {as_busy_as_last(runs[index].finish_us, runs[index], runs), {tests.begin(), tests.end()}});
  }
  return stored;
}

OwnTime predict_own_time(const Suite& suite, std::span<const StoredRun> stored,
                         const ProgramSize& size_of) {
  Holdings holdings(suite, size_of);
  std::vector<double> rates;
  for (const StoredRun& run : stored) {
    rates.push_back(static_cast<double>(run.finish_us) / holdings.work_of(run));
  }
  const double rate = median(rates, 1.0);
  const auto timed = [rate](double work) { return std::llround(rate * work); };

  const double planning_us = planning_share * rate * holdings.work_of_all();
  const auto fixed_us = [&](bool after_build) {
    return std::llround(predict_start_us(suite.runs, after_build, planning_us)) +
           timed(work_of_run) + unseen_us;
  };
  const bool is_rebuilt = suite.runs.empty() || suite.build_stamp != suite.runs.back().build_stamp;
  OwnTime own{.fixed_us = fixed_us(is_rebuilt),
              .fixed_after_build_us = fixed_us(true),
              .program_of_launch = std::move(holdings.of_launch)};
  for (const Holding& holding : holdings.all) {
    own.programs.push_back(
        {timed(holding.program_work()), timed(holding.launch_work()), timed(holding.test_work())});
  }
  return own;
}

}  // namespace paretest
