#include "planning/timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "history/compression.h"
#include "support/parallel.h"

namespace paretest {
namespace {

constexpr std::size_t recent_runs = 5;
constexpr Microseconds unknown_test_us = 1000;
constexpr double usual_instructions_per_us = 4000;
// A shorter piece of work mostly measures which caches the tests before it had warmed.
constexpr double shortest_telling_us = 500;
constexpr double least_evidence_us = 20'000;
constexpr Microseconds unusual_overhead_factor = 3;

/// The median of `measure` over the latest complete runs for which it has a value.
template <typename Measure>
std::optional<Microseconds> recently(std::span<const Run> runs, Measure measure) {
  std::vector<Microseconds> values;
  for (auto run = runs.rbegin(); run != runs.rend() && values.size() < recent_runs; ++run) {
    if (run->kind != RunKind::complete || run->testing_us == 0) continue;
    if (const std::optional<Microseconds> value = measure(*run)) values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional(median(values, 0));
}

double latest_pace(std::span<const Run> runs) {
  return runs.empty() ? 1 : runs.back().pace;
}

double latest_contention(std::span<const Run> runs) {
  return runs.empty() ? 1 : runs.back().contention;
}

/// The launches that each run one case of a program start and end alike. Left with their own
/// noisy times, those that happened to be measured short would be chosen, and overrun the budget.
void pool_overheads(std::span<SuiteLaunch> launches) {
  std::unordered_map<std::string_view, std::vector<Microseconds*>> by_program;
  for (SuiteLaunch& launch : launches) {
    if (launch.identity.only_test.empty()) continue;
    by_program[launch.identity.executable].push_back(&launch.overhead_us);
  }
  for (auto& [program, overheads] : by_program) {
    std::vector<Microseconds> values;
    for (const Microseconds* overhead_us : overheads) {
      if (*overhead_us > 0) values.push_back(*overhead_us);
    }
    // One case can leave much for its process to do at exit.
    const Microseconds most_us = unusual_overhead_factor * median(values, 0);
    std::erase_if(values, [&](Microseconds us) { return us > most_us; });
    if (values.empty()) continue;
    const Microseconds mean_us = std::reduce(values.begin(), values.end()) / std::ssize(values);
    for (Microseconds* overhead_us : overheads) {
      if (*overhead_us <= most_us) *overhead_us = mean_us;
    }
  }
}

void predict_recorded(Suite& suite) {
  const double pace = latest_pace(suite.runs) * latest_contention(suite.runs);
  const auto paced = [pace](Microseconds us) {
    return std::llround(static_cast<double>(us) * pace);
  };
  std::vector<Microseconds> overheads;
  for (SuiteLaunch& launch : suite.launches) {
    const auto stored = suite.state->launches.find(launch.identity.key);
    if (stored == suite.state->launches.end()) continue;
    launch.overhead_us = paced(stored->second.overhead_us);
    if (launch.overhead_us > 0) overheads.push_back(launch.overhead_us);
  }
  pool_overheads(suite.launches);
  const Microseconds usual_overhead_us = median(overheads, 0);
  const Microseconds gap_us =
      recently(suite.runs, [](const Run& run) { return run.gap_us; }).value_or(0);
  for (SuiteLaunch& launch : suite.launches) {
    if (launch.overhead_us == 0 && !suite.state->launches.contains(launch.identity.key)) {
      launch.overhead_us = usual_overhead_us;
    }
    launch.overhead_us += gap_us;
  }
  for (Test& test : suite.tests) {
    if (test.state == nullptr) continue;
    test.cpu_us = paced(test.state->cpu_us);
    test.time_us = std::max<Microseconds>(1, test.cpu_us + test.state->wait_us);
    test.suite_us = test.state->suite_us;
  }
}

/// A new case is taken for a typical case, and a new launch for a typical launch.
void predict_new(Suite& suite) {
  std::vector<Microseconds> tests_us;
  std::vector<Microseconds> launches_us;
  for (const SuiteLaunch& launch : suite.launches) {
    Microseconds launch_us = 0;
    for (const TestIndex index : launch.tests) {
      if (suite.tests[index].state == nullptr) continue;
      launch_us += tests_us.emplace_back(suite.tests[index].time_us);
    }
    if (launch_us > 0) launches_us.push_back(launch_us);
  }
  const Microseconds test_us = median(tests_us, unknown_test_us);
  const Microseconds launch_us = median(launches_us, unknown_test_us);
  for (Test& test : suite.tests) {
    if (test.state == nullptr) test.time_us = test.is_case ? test_us : launch_us;
  }
}

void predict_instructions(Suite& suite) {
  double instructions = 0;
  double cpu_us = 0;
  for (Test& test : suite.tests) {
    if (!test.counted()) continue;
    test.instructions = test.state->instructions.value_or(0);
    instructions += static_cast<double>(test.instructions);
    cpu_us += static_cast<double>(test.cpu_us);
  }
  const double rate = cpu_us > 0 ? instructions / cpu_us : usual_instructions_per_us;
  for (Test& test : suite.tests) {
    if (test.counted()) continue;
    test.instructions =
        static_cast<Instructions>(std::ceil(rate * static_cast<double>(test.time_us)));
  }
}

}  // namespace

std::vector<Run> read_own_runs(History& history, const std::string& configuration) {
  std::vector<Run> runs = read_runs(history);
  std::erase_if(runs, [&](const Run& run) {
    return run.kind == RunKind::imported || run.configuration != configuration;
  });
  return runs;
}

void predict_costs(Suite& suite) {
  predict_recorded(suite);
  predict_new(suite);
  predict_instructions(suite);
}

Microseconds reading_time_us(const Run& run) {
  // Listing the tests is reading them, and then writing and parsing about as much again.
  return run.listing_us / 2;
}

double measure_machine_pace() {
  // The work is a library's, so it is the same however Paretest was compiled.
  constexpr double work_at_pace_1_us = 200;
  std::string text;
  for (Digest piece = 0; piece < 10'000; ++piece) {
    text += std::to_string(combine(0, combine(0, piece) % 900) % 10'000'000);
  }
  double least_us = std::numeric_limits<double>::max();
  for (int attempt = 0; attempt < 8; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    static_cast<void>(compress(text));
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    least_us = std::min(least_us, took.count());
  }
  return std::clamp(least_us / work_at_pace_1_us, 0.05, 20.0);
}

PaceMeter::PaceMeter(std::span<const Run> runs)
    : previous_(latest_pace(runs)), previous_contention_(latest_contention(runs)) {}

void PaceMeter::add(double stored_us, Microseconds measured_us) {
  if (stored_us * previous_ < shortest_telling_us) return;
  stored_us_ += stored_us;
  measured_us_ += static_cast<double>(measured_us);
}

void PaceMeter::add_queueing(Microseconds cpu_us, Microseconds queued_us) {
  cpu_us_ += static_cast<double>(cpu_us);
  queued_us_ += static_cast<double>(queued_us);
}

double PaceMeter::contention(std::size_t parallel_launches) const {
  const double own = std::max(1.0, static_cast<double>(parallel_launches) / core_count());
  // A short run says little by itself, so it moves the previous figure only part of the way.
  const double weight = cpu_us_ / (cpu_us_ + least_evidence_us);
  const double measured = std::max(1.0, (1 + queued_us_ / std::max(1.0, cpu_us_)) / own);
  return weight * measured + (1 - weight) * previous_contention_;
}

double PaceMeter::pace() const {
  if (stored_us_ * previous_ < least_evidence_us) return previous_;
  return std::clamp(measured_us_ / stored_us_, previous_ / 20, previous_ * 20);
}

}  // namespace paretest
