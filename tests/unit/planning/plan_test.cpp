#include "planning/plan.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "planning/made_up_suite.h"
#include "support/user_error.h"

namespace paretest {
namespace {

using Order = std::vector<TestIndex>;

/// Plays a plan out as ctest does: whenever jobs are free, it starts the first launches that can.
Microseconds simulate(const Suite& suite, const Plan& plan, int jobs) {
  std::vector<Microseconds> loads(suite.launches.size());
  for (const TestIndex test : plan.order)
    loads[suite.tests[test].launch] += suite.tests[test].time_us;
  std::vector<LaunchIndex> waiting = plan.launch_order;
  std::stable_partition(waiting.begin(), waiting.end(), [&](LaunchIndex launch) {
    return !suite.launches[launch].ctest.fixtures_setup.empty();
  });
  const auto slots = [&](LaunchIndex launch) {
    const Launch& ctest = suite.launches[launch].ctest;
    return ctest.run_serial ? jobs : std::min(jobs, ctest.processors);
  };
  std::set<std::pair<Microseconds, LaunchIndex>> running;
  std::set<LaunchIndex> done;
  Microseconds now = 0;
  while (!waiting.empty() || !running.empty()) {
    std::erase_if(waiting, [&](LaunchIndex index) {
      const SuiteLaunch& launch = suite.launches[index];
      int used = slots(index);
      for (const auto& [end, other] : running) {
        used += slots(other);
        if (!launch.ctest.locks.empty() && !suite.launches[other].ctest.locks.empty()) return false;
      }
      if (used > jobs || (!launch.needs.empty() && !done.contains(launch.needs[0]))) return false;
      running.emplace(now + launch.overhead_us + loads[index], index);
      return true;
    });
    now = running.begin()->first;
    done.insert(running.extract(running.begin()).value().second);
  }
  return now;
}

TEST(Plan, BeatsGreedy) {
  MadeUpSuite made;
  made.add_launch("all");
  made.add_test(100, {1, 2, 3, 4});
  made.add_test(100, {1, 2, 5});
  made.add_test(100, {3, 4, 6});
  const Plan plan = made.plan("200instr");
  EXPECT_EQ(plan.order, (Order{1, 2}));
  EXPECT_EQ(plan.coverage, 6);
  EXPECT_EQ(plan.gap, 0.0);
}

TEST(Plan, TakesFailedThenNewThenAffectedTests) {
  MadeUpSuite made;
  made.add_launch("all");
  made.add_test(10, {1, 2, 3, 4, 5});
  made.add_test(100).change.reach = Reach::unknown;
  made.add_test(100).change.reach = Reach::direct;
  made.add_test(100).state = nullptr;
  made.add_test(100);
  made.states.back().outcome = Outcome::crashed;
  EXPECT_EQ(made.plan("affected").order, (Order{4, 3, 2, 1}));
  EXPECT_EQ(made.plan("100instr").order, (Order{4}));
  const Plan plan = made.plan("310instr");
  EXPECT_EQ(plan.order, (Order{4, 3, 2, 0}));
  EXPECT_EQ(plan.urgent_left_out, (Order{1}));
  EXPECT_EQ(plan.urgent_left_out_us, 100);
}

TEST(Plan, PrefersATestThatRevealedAFault) {
  MadeUpSuite made;
  made.suite.fault_count = 1;
  made.add_launch("all");
  made.add_test(100, {1, 2});
  made.add_test(100, {1}).faults = {0};
  EXPECT_EQ(made.plan("100instr").order, (Order{1}));
}

TEST(Plan, ChargesATestForItsFixture) {
  MadeUpSuite made;
  made.add_launch("open").fixtures_setup = {"till"};
  made.add_test(500);
  made.add_launch("user").fixtures_required = {"till"};
  made.add_test(10, {1, 2, 3}).change.reach = Reach::direct;
  made.add_launch("other");
  made.add_test(100, {4});
  EXPECT_EQ(made.plan("400instr").order, (Order{2}));
  EXPECT_EQ(made.plan("510instr").reasons[0], Reason::needed);
}

TEST(Plan, PacksLongTestsIntoJobs) {
  MadeUpSuite made;
  for (const char* name : {"a", "b", "c"}) {
    made.add_launch(name);
    made.add_test(1'000'000);
  }
  EXPECT_EQ(made.plan("1.7s", 2).order.size(), 2U);
  EXPECT_EQ(made.plan("1.7s", 3).order.size(), 3U);
  made.suite.launches[0].ctest.run_serial = true;
  EXPECT_EQ(made.plan("all", 3).time_us, 2'000'000);
}

TEST(Plan, NamesTheSmallestBudgetThatFits) {
  for (const char* budget : {"1ms", "1%", "5instr"}) {
    MadeUpSuite made;
    made.add_launch("all", 3000);
    made.add_test(7000);
    made.add_test(90'000);
    try {
      static_cast<void>(made.plan(budget));
      ADD_FAILURE() << budget;
    } catch (const UserError& error) {
      const std::string& hint = error.next_step();
      EXPECT_EQ(made.plan(hint.substr(hint.rfind(' ') + 1)).order, (Order{0})) << hint;
    }
  }
}

TEST(Plan, RandomSuitesKeepAndUseTheirBudgets) {
  int kept = 0;
  constexpr int rounds = 60;
  for (int seed = 0; seed < rounds; ++seed) {
    std::mt19937 random(seed);
    MadeUpSuite made;
    made.add_random_launches(random, 150);
    const int jobs = 1 + seed % 4;
    const Plan plan = made.plan("20ms", jobs);
    const Microseconds took_us = simulate(made.suite, plan, jobs);
    kept += took_us <= 22'000 && took_us >= 16'000 ? 1 : 0;
    for (const TestIndex test : plan.order) {
      for (const LaunchIndex need : made.suite.launches[made.suite.tests[test].launch].needs) {
        for (const TestIndex other : made.suite.launches[need].tests)
          ASSERT_TRUE(plan.chosen(other));
      }
    }
  }
  EXPECT_GE(kept, rounds * 19 / 20);
}

TEST(Plan, ShardsAreDisjointCompleteAndEven) {
  for (int seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    MadeUpSuite made;
    made.add_random_launches(random, seed % 2 == 0 ? 100 : 1);
    made.add_launch("large", 200);
    for (int test = 0; test < 300; ++test) made.add_test(1 + random() % 1000);
    const std::size_t count = 2 + seed % 5;
    std::vector<int> runs(made.suite.tests.size());
    Microseconds longest_us = 0;
    Microseconds total_us = 0;
    for (std::size_t shard = 0; shard < count; ++shard) {
      const Plan plan = made.plan("all", 1, {shard, count});
      for (const TestIndex test : plan.order) ++runs[test];
      longest_us = std::max(longest_us, plan.time_us);
      total_us = plan.full_us;
    }
    for (TestIndex test = 0; test < runs.size(); ++test) {
      const bool is_fixture = made.suite.tests[test].launch == 0;
      EXPECT_TRUE(runs[test] == 1 || (is_fixture && runs[test] > 1)) << seed << " " << test;
    }
    const auto fixture_us = made.plan("all").full_us - [&] {
      Microseconds others_us = 0;
      for (const auto& test : made.suite.tests) others_us += test.launch == 0 ? 0 : test.time_us;
      for (const auto& launch : made.suite.launches) others_us += launch.overhead_us;
      return others_us;
    }();
    EXPECT_LE(static_cast<double>(longest_us - fixture_us),
              1.05 * static_cast<double>(total_us) / static_cast<double>(count))
        << seed;
  }
}

}  // namespace
}  // namespace paretest
