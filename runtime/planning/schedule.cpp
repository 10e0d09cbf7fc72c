#include "planning/schedule.h"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <utility>

namespace paretest {
namespace {

// Beyond this many launches for each job, the rest are small enough to fill any gaps.
constexpr int packed_per_job = 6;

/// Whether a launch matters to the span if it happens to start last.
bool is_long(Cost load, Cost span) {
  return load > span / 25;
}

/// Numbers the suites of each launch, and totals the launches.
Tariff completed(Tariff tariff) {
  const Suite& suite = *tariff.suite;
  for (LaunchIndex index = 0; index < suite.launches.size(); ++index) {
    Tariff::LaunchCost& launch = tariff.launches[index];
    launch.whole = launch.whole_cpu = launch.overhead;
    std::unordered_map<std::string_view, std::uint32_t> numbers;
    for (const TestIndex test : suite.launches[index].tests) {
      const std::string_view name = suite.tests[test].name;
      const auto [entry, added] =
          numbers.try_emplace(name.substr(0, name.rfind('.')), tariff.suite_count);
      Tariff::TestCost& cost = tariff.tests[test];
      cost.suite = entry->second;
      // Cases that no plan names run wherever their launch does.
      cost.is_tied = !suite.launches[index].cases_known;
      tariff.suite_count += added ? 1 : 0;
      launch.whole += cost.own + (added ? cost.set_up : 0);
      launch.whole_cpu += cost.cpu;
    }
  }
  return tariff;
}

}  // namespace

Tariff Tariff::time(const Suite& suite, int jobs, int cores) {
  Tariff tariff{&suite, jobs, cores};
  for (const Test& test : suite.tests) {
    tariff.tests.push_back({test.time_us, test.cpu_us, test.suite_us});
  }
  for (const SuiteLaunch& launch : suite.launches) {
    const int slots = launch.ctest.run_serial ? jobs : std::clamp(launch.ctest.processors, 1, jobs);
    tariff.launches.push_back({.overhead = launch.overhead_us, .slots = slots});
  }
  return completed(std::move(tariff));
}

Tariff Tariff::time_and_storing(const Suite& suite, int jobs, int cores) {
  Tariff tariff = time(suite, jobs, cores);
  const OwnTime& own = suite.own_time;
  if (own.programs.empty()) return tariff;
  tariff.storing = own.programs;
  for (LaunchIndex index = 0; index < suite.launches.size(); ++index) {
    tariff.launches[index].program = own.program_of_launch[index];
  }
  return tariff;
}

Tariff Tariff::instructions(const Suite& suite) {
  Tariff tariff{&suite};
  for (const Test& test : suite.tests)
    tariff.tests.push_back({static_cast<Cost>(test.instructions)});
  tariff.launches.resize(suite.launches.size());
  return completed(std::move(tariff));
}

Schedule::Schedule(const Tariff& tariff)
    : tariff_(&tariff),
      chosen_(tariff.tests.size()),
      open_(tariff.launches.size()),
      suite_open_(tariff.suite_count),
      program_open_(tariff.storing.size()),
      loads_(tariff.launches.size()) {}

bool Schedule::has(TestIndex test) const {
  const LaunchIndex launch = tariff_->suite->tests[test].launch;
  return tariff_->suite->launches[launch].divisible ? chosen_[test] : open_[launch];
}

Cost Schedule::storing_for(LaunchIndex launch, std::size_t tests) const {
  const std::uint32_t program = tariff_->launches[launch].program;
  const StoringCost& cost = tariff_->storing[program];
  return (program_open_[program] ? 0 : cost.program_us) + (open_[launch] ? 0 : cost.launch_us) +
         cost.test_us * static_cast<Cost>(tests);
}

std::vector<Schedule::Step> Schedule::steps_for(TestIndex test) const {
  std::vector<Step> steps;
  if (has(test)) return steps;
  const auto add_whole = [&](LaunchIndex launch) {
    const Tariff::LaunchCost& cost = tariff_->launches[launch];
    if (open_[launch]) return;
    const Cost storing = storing_for(launch, tariff_->suite->launches[launch].tests.size());
    steps.push_back({launch, cost.whole, cost.whole_cpu, storing});
  };
  const LaunchIndex index = tariff_->suite->tests[test].launch;
  const SuiteLaunch& launch = tariff_->suite->launches[index];
  if (launch.divisible) {
    const Tariff::TestCost& cost = tariff_->tests[test];
    const Cost overhead = open_[index] ? 0 : tariff_->launches[index].overhead;
    const Cost set_up = suite_open_[cost.suite] ? 0 : cost.set_up;
    steps.push_back(
        {index, overhead + set_up + cost.own, overhead + cost.cpu, storing_for(index, 1)});
  } else {
    add_whole(index);
  }
  for (const LaunchIndex need : launch.needs) add_whole(need);
  return steps;
}

void Schedule::apply(std::span<const Step> steps, int sign) {
  for (const auto& [launch, cost, cpu, storing] : steps) {
    totals_.exclusive += sign * storing;
    const Cost before = std::exchange(loads_[launch], loads_[launch] + sign * cost);
    const int slots = tariff_->launches[launch].slots;
    if (slots == tariff_->jobs) {
      totals_.exclusive += sign * cost;
      continue;
    }
    totals_.shared += sign * cost * slots;
    totals_.cpu += sign * cpu;
    for (const std::string& lock : tariff_->suite->launches[launch].ctest.locks) {
      locked_[lock] += sign * cost;
    }
    by_load_.erase({before, launch});
    if (loads_[launch] > 0) by_load_.emplace(loads_[launch], launch);
  }
}

void Schedule::extend_chain(LaunchIndex launch) {
  const auto shared_load = [&](LaunchIndex index) {
    return tariff_->launches[index].slots == tariff_->jobs ? 0 : loads_[index];
  };
  Cost chain = shared_load(launch);
  for (const LaunchIndex need : tariff_->suite->launches[launch].needs) chain += shared_load(need);
  totals_.chain = std::max(totals_.chain, chain);
}

void Schedule::add(TestIndex test) {
  const std::vector<Step> steps = steps_for(test);
  apply(steps, 1);
  extend_chain(tariff_->suite->tests[test].launch);
  for (const Step& step : steps) {
    open_[step.launch] = true;
    program_open_[tariff_->launches[step.launch].program] = true;
  }
  chosen_[test] = true;
  suite_open_[tariff_->tests[test].suite] = true;
}

Cost Schedule::span_with(TestIndex test) {
  const std::vector<Step> steps = steps_for(test);
  const Totals before = totals_;
  apply(steps, 1);
  extend_chain(tariff_->suite->tests[test].launch);
  const Cost result = span();
  apply(steps, -1);
  totals_ = before;
  return result;
}

Cost Schedule::work_of(TestIndex test) const {
  Cost work = 0;
  for (const Step& step : steps_for(test)) {
    work += step.cost * tariff_->launches[step.launch].slots + step.storing * tariff_->jobs;
  }
  return work;
}

Cost Schedule::packed_span(std::span<const LaunchIndex> launches) const {
  std::priority_queue<Cost, std::vector<Cost>, std::greater<>> ends;
  Cost span = 0;
  for (const LaunchIndex launch : launches) {
    const int slots = tariff_->launches[launch].slots;
    if (slots == tariff_->jobs) continue;
    Cost start = 0;
    for (; std::ssize(ends) + slots > tariff_->jobs; ends.pop()) start = ends.top();
    for (int slot = 0; slot < slots; ++slot) ends.push(start + loads_[launch]);
    span = std::max(span, start + loads_[launch]);
  }
  return span;
}

Cost Schedule::span() const {
  Cost longest = std::max({totals_.shared / tariff_->jobs, totals_.chain,
                           totals_.cpu / std::min(tariff_->cores, tariff_->jobs)});
  for (const auto& [lock, held] : locked_) longest = std::max(longest, held);
  std::vector<LaunchIndex> largest;
  for (const auto& [load, launch] : by_load_) {
    if (!is_long(load, longest) || std::ssize(largest) == packed_per_job * tariff_->jobs) break;
    largest.push_back(launch);
  }
  return totals_.exclusive + std::max(longest, packed_span(largest));
}

void Schedule::start_long_launches_in_time(std::vector<LaunchIndex>& order) const {
  const Cost planned = span() - totals_.exclusive;
  if (!is_long(packed_span(order) - planned, planned)) return;
  const auto rank = [&](LaunchIndex launch) {
    return is_long(loads_[launch], planned) ? loads_[launch] : 0;
  };
  std::ranges::stable_sort(
      order, [&](LaunchIndex one, LaunchIndex other) { return rank(one) > rank(other); });
}

}  // namespace paretest
