#include "planning/own_time.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <set>

#include "planning/made_up_suite.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr int program_count = 10;
constexpr std::size_t program_functions = 20'000;

/// Programs of equal size, each one launch of five cases that take 1 ms.
class OwnTimeTest : public testing::Test {
 protected:
  OwnTimeTest() {
    const Recording recording{std::make_shared<ProgramVersion>(),
                              {{Role::own, std::make_shared<Footprint>()}}};
    for (int program = 0; program < program_count; ++program) {
      made.add_launch(fmt::format("p{}", program));
      for (std::uint32_t number = 0; number < 5; ++number) {
        made.add_test(1000, {5 * program + number}).name = fmt::format("p{}:A.{}", program, number);
        made.states.back().recording = recording;
      }
    }
  }

  void add_run(const std::string& budget, Microseconds begin_us, Digest build_stamp = 0) {
    made.suite.runs.push_back(
        {.build_stamp = build_stamp, .budget = budget, .begin_us = begin_us, .testing_us = 1});
  }

  const OwnTime& predict(const std::vector<StoredRun>& stored) {
    return made.suite.own_time = predict_own_time(
               made.suite, stored, [](const ProgramVersion&) { return program_functions; });
  }

  MadeUpSuite made;
};

TEST_F(OwnTimeTest, ExplainsTheRunThatItLearntFrom) {
  add_run("1s", 0);
  const Microseconds unexplained_us = predict({{0, {{"p0", 1}}}}).fixed_us;
  const OwnTime& own = predict({{90'000, {{"p0", 5}, {"p1", 2}}}});
  const StoringCost& cost = own.programs[0];
  EXPECT_NEAR(
      own.fixed_us - unexplained_us + 2 * (cost.program_us + cost.launch_us) + 7 * cost.test_us,
      90'000, 10);
}

TEST_F(OwnTimeTest, ATimeBudgetPaysForEachProgramThatItTouches) {
  add_run("1s", 0);
  predict({{30'000, {{"p0", 5}}}});
  const Plan plan = made.plan("100ms");
  std::set<LaunchIndex> launches(plan.launch_order.begin(), plan.launch_order.end());
  EXPECT_LT(launches.size(), program_count / 2);
  EXPECT_LE(plan.time_us + plan.own_us, 100'000);
  EXPECT_GE(plan.time_us + plan.own_us, 80'000);
  // A percentage has Paretest's time on top.
  EXPECT_EQ(made.plan("50%").order.size(), 25);
}

TEST_F(OwnTimeTest, PlanningAfterABuildIsJudgedByRunsAfterABuild) {
  add_run("1s", 900'000, 1);
  add_run("1s", 100'000, 1);
  add_run("1s", 100'000, 1);
  made.suite.build_stamp = 1;
  const Microseconds unchanged_us = predict({}).fixed_us;
  made.suite.build_stamp = 2;
  EXPECT_EQ(predict({}).fixed_us - unchanged_us, 800'000);
}

TEST_F(OwnTimeTest, TheFirstBudgetAllowsForPlanning) {
  add_run("1s", 0);
  const Microseconds planned_us = predict({}).fixed_us;
  made.suite.runs.back().budget.clear();
  EXPECT_GT(predict({}).fixed_us, planned_us);
}

TEST_F(OwnTimeTest, ABusyMachineDoesNotRefuseAllLaterRuns) {
  add_run("1s", 800'000);
  made.suite.runs.back().contention = 8;
  predict({});
  EXPECT_EQ(made.plan("500ms").order.size(), 1);
  EXPECT_THROW(static_cast<void>(made.plan("50ms")), UserError);

  add_run("500ms", 100'000);
  predict({});
  EXPECT_EQ(made.plan("500ms").order.size(), 50);
}

}  // namespace
}  // namespace paretest
