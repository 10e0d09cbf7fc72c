#include "planning/spender.h"

#include <algorithm>
#include <unordered_set>

#include "planning/priority.h"
#include "selection/order.h"
#include "selection/select.h"

namespace paretest {
namespace {

constexpr double first_effort = 0.1;
constexpr double later_effort = 0.01;
constexpr int engine_rounds = 4;
constexpr Cost rotation_parts = 10;

/// The problem of `tests` alone, without what is `reached` already.
Problem remainder_of(const Problem& problem, std::span<const TestIndex> tests,
                     const Reached& reached) {
  Problem remainder{.weights = problem.weights, .fault_count = problem.fault_count};
  for (const TestIndex test : tests) {
    ProblemTest& added = remainder.tests.emplace_back();
    for (const auto requirement : problem.tests[test].covers) {
      if (reached.requirements[requirement] == 0) added.covers.push_back(requirement);
    }
    for (const auto fault : problem.tests[test].faults) {
      if (reached.faults[fault] == 0) added.faults.push_back(fault);
    }
  }
  return remainder;
}

}  // namespace

Weight Reached::coverage(const Problem& problem, std::size_t count) const {
  Weight sum = 0;
  for (std::size_t index = 0; index < count; ++index) {
    if (requirements[index] != 0) sum += problem.weights[index];
  }
  return sum;
}

std::size_t Reached::fault_count() const {
  return std::ranges::count(faults, 1);
}

Spender::Spender(const Tariff& tariff, std::size_t shard_count, Cost limit,
                 const SearchOptions& search)
    : tariff_(tariff),
      limit_(limit),
      search_(search),
      allocation_(tariff, shard_count),
      reasons_(tariff.tests.size(), Reason::needed) {}

bool Spender::take(TestIndex test, Reason reason, Cost limit) {
  if (allocation_.has(test) || !allocation_.admit(test, limit)) return false;
  reasons_[test] = reason;
  return true;
}

void Spender::force(std::span<const TestIndex> tests, Reason reason) {
  for (const TestIndex test : tests) {
    allocation_.admit(test, unlimited);
    if (reasons_[test] == Reason::needed) reasons_[test] = reason;
  }
}

bool Spender::take_all(std::span<const TestIndex> tests, Reason reason) {
  Allocation trial = allocation_;
  for (const TestIndex test : tests) {
    if (!trial.admit(test, limit_)) return false;
  }
  allocation_ = std::move(trial);
  force(tests, reason);
  return true;
}

void Spender::take_in_order(std::span<const TestIndex> tests, Reason reason) {
  for (const TestIndex test : tests) take(test, reason, limit_);
}

std::vector<TestIndex> Spender::that_fit(std::span<const TestIndex> tests) {
  std::vector<TestIndex> fitting;
  std::ranges::copy_if(tests, std::back_inserter(fitting), [&](TestIndex test) {
    return !allocation_.has(test) && allocation_.span_with(test) <= limit_;
  });
  return fitting;
}

Cost Spender::room_for(std::span<const TestIndex> tests) const {
  const auto shards = static_cast<Cost>(allocation_.shards().size());
  const Cost free = limit_ * tariff_.jobs * shards - allocation_.work();
  // The cases of one launch run one after another, however many jobs there are.
  std::unordered_set<LaunchIndex> launches;
  for (const TestIndex test : tests) launches.insert(tariff_.suite->tests[test].launch);
  Cost usable = 0;
  for (const LaunchIndex launch : launches) {
    for (const Schedule& shard : allocation_.shards()) {
      usable += (limit_ - shard.load(launch)) * tariff_.launches[launch].slots;
    }
    if (usable >= free) break;
  }
  return std::max<Cost>(0, std::min(free, usable));
}

Spender::Round Spender::take_round(Problem remainder, std::span<const TestIndex> tests,
                                   Reason reason, int number) {
  for (std::size_t index = 0; index < tests.size(); ++index) {
    remainder.tests[index].cost = allocation_.least_work(tests[index]);
  }
  SearchOptions options = search_;
  options.effort *= number == 0 ? first_effort : later_effort;
  const Selection best = select_subset(remainder, room_for(tests), options);
  Round round{.gap = best.gap, .bound = best.bound};
  for (const TestIndex index : fail_early_order(remainder, best.subset.tests)) {
    round.took_any |= take(tests[index], reason, limit_);
    round.took_all &= allocation_.has(tests[index]);
  }
  return round;
}

void Spender::take_in_rounds(const Problem& problem, std::span<const TestIndex> tests,
                             Reason reason) {
  const Reached nothing(problem, [](TestIndex) { return false; });
  std::vector<TestIndex> left = that_fit(tests);
  for (int round = 0; round < engine_rounds && !left.empty(); ++round) {
    if (!take_round(remainder_of(problem, left, nothing), left, reason, round).took_any) break;
    left = that_fit(left);
  }
  // The fail-early order goes on in the same way, more cheaply.
  take_in_order(fail_early_order(problem, left), reason);
}

void Spender::take_longest_waiting(std::span<const TestIndex> tests, Reason reason) {
  std::vector<TestIndex> waiting = that_fit(tests);
  sort_by_waiting(*tariff_.suite, waiting);
  const Cost share = room_for(waiting) / rotation_parts;
  const Cost start = allocation_.work();
  for (const TestIndex test : waiting) {
    // The first in line saves up the shares of the runs that it waits, so any test that fits the
    // budget gets its turn.
    const auto runs = static_cast<Cost>(tariff_.suite->tests[test].runs_waited);
    const Cost allowed =
        test == waiting[0] ? share * std::clamp<Cost>(runs, 1, rotation_parts + 1) : share;
    if (allocation_.work() - start + allocation_.least_work(test) <= allowed) {
      take(test, reason, limit_);
    }
  }
}

std::optional<double> Spender::take_best(const Problem& problem, std::span<const TestIndex> tests,
                                         Reason reason) {
  const auto reached = [&] {
    return Reached(problem, [&](TestIndex test) { return allocation_.has(test); });
  };
  std::vector<TestIndex> left = that_fit(tests);
  if (left.empty()) return std::nullopt;
  const Reached before = reached();
  const Round first = take_round(remainder_of(problem, left, before), left, reason, 0);
  if (first.took_all) return first.gap;

  // Start-up costs or a launch's length kept some out. Spend what that left.
  for (int round = 1; round < engine_rounds && !(left = that_fit(left)).empty(); ++round) {
    if (take_round(remainder_of(problem, left, reached()), left, reason, round).took_all) break;
  }
  const std::size_t all = problem.weights.size();
  const Weight kept = std::max<Weight>(1, reached().coverage(problem, all));
  const Weight most = before.coverage(problem, all) + first.bound;
  return std::max(first.gap, static_cast<double>(most - kept) / static_cast<double>(kept));
}

}  // namespace paretest
