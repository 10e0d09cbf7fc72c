#include <gtest/gtest.h>

#include <random>

#include "backtest/estimates.h"
#include "history/simulation.h"

namespace paretest {
namespace {

/// Tests of 10%, 20%, 30% and 40% of the suite's time.
class Backtest : public testing::Test, public Simulation {
 protected:
  Backtest() {
    add_test("A", {"a"}, 1000);
    add_test("B", {"b"}, 2000);
    add_test("C", {"c"}, 3000);
    add_test("D", {"c", "d"}, 4000);
    run();
  }

  Replay replay() {
    const TestNames names(history);
    Evidence evidence(history, names);
    return replay_history(evidence, read_ledger(evidence));
  }

  static float needed(const Trial& trial, Strategy strategy) { return trial.of(strategy).at(0); }
};

TEST_F(Backtest, EachStrategyPaysForTheTestsThatItPutsFirst) {
  edit("c", {"D"});
  run();
  run();
  const Replay found = replay();
  ASSERT_EQ(found.faults.size(), 1U);
  EXPECT_FLOAT_EQ(needed(found.faults[0], Strategy::paretest), 0.7F);
  EXPECT_FLOAT_EQ(needed(found.faults[0], Strategy::cheapest), 1);
  EXPECT_FLOAT_EQ(needed(found.faults[0], Strategy::recently_failed), 1);
  ASSERT_EQ(found.failing_runs.size(), 2U);
  EXPECT_FLOAT_EQ(needed(found.failing_runs[1], Strategy::recently_failed), 0.4F);
  // D comes first in 6 of the 24 orders, and second after A or B in 4.
  EXPECT_NEAR(caught_share(found.faults, Strategy::random, 0.6).share, 10.0 / 24, 0.1);
}

TEST_F(Backtest, NothingFromARunOrAfterItIsUsedToOrderIt) {
  tests["D"].wall_us = 1;
  edit("c", {"D"});
  run();
  const Trial before = replay().faults.at(0);
  EXPECT_FLOAT_EQ(needed(before, Strategy::cheapest), 1);
  for (int count = 0; count < 6; ++count) {
    edit("c", count % 2 == 0 ? Names{} : Names{"D"});
    run();
  }
  EXPECT_EQ(replay().faults.at(0).needed, before.needed);
}

TEST_F(Backtest, ThePlannersRanksAreFollowed) {
  record({{0, Outcome::passed, Novelty::unchanged},
          {1, Outcome::passed, Novelty::unchanged},
          {.test = 2, .novelty = Novelty::direct, .rank = 2},
          {.test = 3, .outcome = Outcome::failed, .novelty = Novelty::direct, .rank = 1}});
  EXPECT_FLOAT_EQ(needed(replay().faults.at(0), Strategy::paretest), 0.4F);
}

TEST_F(Backtest, PartialRunsFlakesAndDismissedFaultsAreNotScored) {
  edit("a", {"A"});
  run({"A", "B"});
  edit("a");
  run({}, {"B"});
  edit("d", {"D"});
  run();
  decide_on(DecisionKind::dismiss, {2});
  const Replay found = replay();
  EXPECT_EQ(found.faults.size() + found.failing_runs.size(), 0U);
  EXPECT_EQ(found.partial_runs, 1U);
  EXPECT_EQ(found.unscored_faults, 1U);
}

TEST_F(Backtest, ShardsMakeOneWholeRun) {
  edit("d", {"D"});
  run({"A", "C"});
  run({"B", "D"});
  EXPECT_FLOAT_EQ(needed(replay().faults.at(0), Strategy::paretest), 0.4F);
}

std::vector<Trial> trials_needing(const std::vector<float>& budgets) {
  std::vector<Trial> trials;
  for (const float budget : budgets) trials.emplace_back().needed[0] = {budget};
  return trials;
}

TEST(Estimates, IntervalsAreWilsons) {
  std::vector<float> budgets(263, 1);
  std::fill_n(budgets.begin(), 81, 0.1F);
  const Estimate caught = caught_share(trials_needing(budgets), Strategy::paretest, 0.1);
  EXPECT_NEAR(caught.low, 0.2553, 1e-4);
  EXPECT_NEAR(caught.high, 0.3662, 1e-4);
}

TEST(Estimates, NoBudgetIsRecommendedFromTooFewFaults) {
  EXPECT_EQ(faults_needed(0.95), 19U);
  EXPECT_FALSE(recommended_budget(trials_needing(std::vector(18, 0.1F)), 0.95));
  EXPECT_EQ(recommended_budget(trials_needing(std::vector(19, 0.1F)), 0.95), 0.1);
  EXPECT_EQ(recommended_budget(trials_needing({0.5F, 0.0123F, 0.001F}), 0.5), 0.013);
}

TEST(Estimates, TheRecommendedBudgetCatchesTheNextFaultAsOftenAsPromised) {
  std::mt19937 random(1);
  const auto draw = [&] { return 1.0F / static_cast<float>(1 + random() % 5000); };
  int caught = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<float> budgets(29);
    std::ranges::generate(budgets, draw);
    caught += draw() <= recommended_budget(trials_needing(budgets), 0.9) ? 1 : 0;
  }
  EXPECT_NEAR(caught / 2000.0, 0.9, 0.02);
}

}  // namespace
}  // namespace paretest
