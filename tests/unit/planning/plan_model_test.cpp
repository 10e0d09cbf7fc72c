// Plans of small random suites, beside slow models of what docs/budgets.md promises.

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "planning/made_up_suite.h"
#include "planning/schedule.h"

namespace paretest {
namespace {

using Tests = std::set<TestIndex>;

constexpr int seeds = 150;

/// Adds failures, new tests, pins, prerequisites and launches that cannot be divided.
void add_history_and_ties(MadeUpSuite& made, std::mt19937& random) {
  for (TestIndex index = 0; index < made.suite.tests.size(); ++index) {
    if (random() % 20 == 0) made.states[index].outcome = Outcome::timed_out;
    if (random() % 20 == 0) made.suite.tests[index].state = nullptr;
    made.suite.tests[index].pinned = random() % 40 == 0;
  }
  for (std::size_t index = 1; index < made.suite.launches.size(); ++index) {
    Launch& launch = made.suite.launches[index].ctest;
    if (random() % 6 == 0) launch.depends = {made.suite.launches[random() % index].ctest.name};
    launch.own_verdict = random() % 10 == 0;
  }
}

MadeUpSuite random_suite(int seed) {
  std::mt19937 random(seed);
  MadeUpSuite made;
  made.add_random_launches(random, 12);
  add_history_and_ties(made, random);
  return made;
}

bool may_fail(const Test& test) {
  return test.state == nullptr || test.state->outcome != Outcome::passed ||
         test.change.reach != Reach::none;
}

bool needs(const Launch& user, const Launch& other) {
  return std::ranges::count(user.depends, other.name) > 0 ||
         (!user.fixtures_required.empty() && !other.fixtures_setup.empty());
}

/// Whether running `chosen` means running `other` too.
bool brings(const Suite& suite, const Test& chosen, const Test& other) {
  const Launch& launch = suite.launches[other.launch].ctest;
  if (chosen.launch != other.launch) return needs(suite.launches[chosen.launch].ctest, launch);
  return launch.own_verdict || std::ranges::any_of(suite.launches, [&](const SuiteLaunch& user) {
           return needs(user.ctest, launch);
         });
}

Tests with_all_they_bring(const Suite& suite, Tests tests) {
  for (std::size_t size = 0; std::exchange(size, tests.size()) != tests.size();) {
    for (const TestIndex chosen : Tests(tests)) {
      for (TestIndex other = 0; other < suite.tests.size(); ++other) {
        if (brings(suite, suite.tests[chosen], suite.tests[other])) tests.insert(other);
      }
    }
  }
  return tests;
}

template <typename Predicate>
Tests tests_where(const Suite& suite, Predicate holds) {
  Tests tests;
  for (TestIndex index = 0; index < suite.tests.size(); ++index) {
    if (holds(suite.tests[index])) tests.insert(index);
  }
  return tests;
}

Tests chosen_by(const Plan& plan) {
  return {plan.order.begin(), plan.order.end()};
}

Instructions cost_of(const Suite& suite, const Tests& tests) {
  Instructions cost = 0;
  for (const TestIndex test : tests) cost += suite.tests[test].instructions;
  return cost;
}

Weight coverage_of(const MadeUpSuite& made, const Tests& tests) {
  std::set<std::uint32_t> lines;
  for (const TestIndex test : tests) {
    lines.insert(made.requirements.covers[test].begin(), made.requirements.covers[test].end());
  }
  return std::ssize(lines);
}

TEST(PlanModel, AffectedIsWhatMayFailWithWhatItBrings) {
  for (int seed = 0; seed < seeds; ++seed) {
    MadeUpSuite made = random_suite(seed);
    const Tests wanted =
        tests_where(made.suite, [](const auto& test) { return test.pinned || may_fail(test); });
    ASSERT_EQ(chosen_by(made.plan("affected")), with_all_they_bring(made.suite, wanted)) << seed;
  }
}

TEST(PlanModel, OnlyPinsOverrunAndNothingIsLeftOutUnsaid) {
  for (int seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    MadeUpSuite made = random_suite(seed);
    const Suite& suite = made.suite;
    const Instructions budget = 1500 + 40 * seed;
    const Plan plan = made.plan(std::to_string(budget) + "instr");
    const Tests chosen = chosen_by(plan);
    const Tests pins = with_all_they_bring(
        suite, tests_where(suite, [](const auto& test) { return test.pinned; }));

    ASSERT_EQ(chosen.size(), plan.order.size());
    ASSERT_EQ(chosen, with_all_they_bring(suite, chosen));
    ASSERT_TRUE(std::ranges::includes(chosen, pins));
    ASSERT_LE(cost_of(suite, chosen), std::max(budget, cost_of(suite, pins)));
    ASSERT_EQ(plan.pins_overrun, cost_of(suite, pins) > budget);
    ASSERT_EQ(plan.coverage, coverage_of(made, chosen));
    for (TestIndex test = 0; test < suite.tests.size(); ++test) {
      ASSERT_EQ(plan.chosen(test), chosen.contains(test));
      if (chosen.contains(test)) continue;
      const bool is_urgent = may_fail(suite.tests[test]);
      ASSERT_EQ(plan.reasons[test], is_urgent ? Reason::no_room : Reason::unaffected);
      ASSERT_EQ(std::ranges::count(plan.urgent_left_out, test), is_urgent ? 1 : 0);
      Tests more = chosen;
      more.insert(test);
      ASSERT_GT(cost_of(suite, with_all_they_bring(suite, more)), budget) << test << " fits too";
    }
  }
}

TEST(PlanModel, OptimalMeansThatNoSubsetBeatsIt) {
  constexpr TestIndex count = 9;
  constexpr Instructions budget = 1200;
  int proved = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    MadeUpSuite made;
    made.add_launch("all");
    for (TestIndex test = 0; test < count; ++test) {
      std::vector<std::uint32_t> lines;
      for (std::uint32_t line = 0; line < 30; ++line) {
        if (random() % 5 == 0) lines.push_back(line);
      }
      made.add_test(50 + random() % 600, lines);
    }
    const Plan plan = made.plan(std::to_string(budget) + "instr");
    if (plan.gap != 0.0) continue;
    ++proved;
    for (unsigned bits = 0; bits < 1U << count; ++bits) {
      Tests rival;
      for (TestIndex test = 0; test < count; ++test) {
        if ((bits >> test & 1) != 0 || plan.reasons[test] == Reason::rotation) rival.insert(test);
      }
      if (cost_of(made.suite, rival) > budget) continue;
      ASSERT_LE(coverage_of(made, rival), plan.coverage) << seed;
    }
  }
  EXPECT_GT(proved, seeds * 9 / 10);
}

TEST(PlanModel, ShardsOfAffectedRunEachTestWithWhatItNeeds) {
  for (int seed = 0; seed < seeds / 3; ++seed) {
    MadeUpSuite made = random_suite(seed);
    const std::size_t count = 2 + seed % 3;
    Tests in_some_shard;
    for (std::size_t shard = 0; shard < count; ++shard) {
      const Tests share = chosen_by(made.plan("affected", 1, {shard, count}));
      ASSERT_EQ(share, with_all_they_bring(made.suite, share)) << seed;
      in_some_shard.insert(share.begin(), share.end());
    }
    ASSERT_EQ(in_some_shard, chosen_by(made.plan("affected"))) << seed;
  }
}

TEST(ScheduleModel, ALookAheadIsTrueAndOneJobTakesTheSum) {
  for (int seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    MadeUpSuite made = random_suite(seed);
    const Suite& suite = made.suite;
    find_needs(made.suite.launches);
    const int jobs = 1 + seed % 4;
    const Tariff tariff = Tariff::time(suite, jobs, jobs);
    Schedule schedule(tariff);
    Tests added;
    for (int step = 0; step < 6; ++step) {
      const TestIndex test = random() % suite.tests.size();
      static_cast<void>(schedule.span_with(random() % suite.tests.size()));
      const Cost foreseen = schedule.span_with(test);
      schedule.add(test);
      added.insert(test);
      ASSERT_EQ(schedule.span(), foreseen) << seed;
    }
    Microseconds sum_us = 0;
    std::set<LaunchIndex> started;
    for (const TestIndex index : with_all_they_bring(suite, added)) {
      const auto& test = suite.tests[index];
      sum_us += test.time_us;
      if (started.insert(test.launch).second) sum_us += suite.launches[test.launch].overhead_us;
    }
    ASSERT_LE(schedule.span(), sum_us) << seed;
    ASSERT_GE(schedule.span(), sum_us / jobs) << seed;
  }
}

}  // namespace
}  // namespace paretest
