#include "selection/select.h"

#include <gtest/gtest.h>

#include "selection/examples.h"
#include "selection/front.h"
#include "support/user_error.h"

namespace paretest {
namespace {

/// The blend that `select_subset` documents, in whole numbers.
Weight value_of(const Subset& subset, const Subset& whole, const SearchOptions& options) {
  if (!options.with_faults || whole.faults == 0) return subset.coverage;
  return (100 - options.fault_percent) * subset.coverage * whole.faults +
         options.fault_percent * std::max<Weight>(whole.coverage, 1) * subset.faults;
}

TEST(Select, BeatsEveryGreedyPrefix) {
  const Problem problem =
      problem_of({{"", 1, {0, 1, 2, 3}}, {"", 1, {0, 1, 4}}, {"", 1, {2, 3, 5}}});
  const Selection best = select_subset(problem, 2, {});
  EXPECT_EQ(best.subset.tests, (std::vector<TestIndex>{1, 2}));
  EXPECT_EQ(best.bound, 6);
  EXPECT_TRUE(best.optimal);
}

TEST(Select, WeighsTheSharesOfCoverageAndFaults) {
  const Problem problem = problem_of({{"", 1, {0, 1, 2, 3}}, {"", 1, {0}, {0}}});
  EXPECT_EQ(select_subset(problem, 1, {}).subset.tests[0], 1U);
  EXPECT_EQ(select_subset(problem, 1, {.fault_percent = 40}).subset.tests[0], 0U);
  EXPECT_EQ(select_subset(problem, 1, {.with_faults = false}).subset.tests[0], 0U);
}

TEST(Select, MatchesBruteForce) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const Problem problem = random_problem(seed, seed % 11, seed % 41);
    const std::vector<Subset> subsets = every_subset(problem);
    const Subset& whole = subsets.back();
    const SearchOptions options{.with_faults = seed % 3 != 0, .fault_percent = seed % 2 ? 50 : 13};
    const Cost some_cost = subsets[Random(seed).below(subsets.size())].cost;
    for (const Cost budget : {Cost{0}, some_cost / 3, some_cost, max_total_cost}) {
      const auto rank = [&](const Subset& each) {
        return std::tuple(each.cost <= budget, value_of(each, whole, options), -each.cost);
      };
      const Selection best = select_subset(problem, budget, options);
      ASSERT_TRUE(is_truthful(problem, best.subset));
      ASSERT_EQ(rank(best.subset), rank(std::ranges::max(subsets, {}, rank)));
      EXPECT_TRUE(best.optimal && best.gap == 0);
      const auto coverage = [&](const Subset& each) {
        return each.cost <= budget ? each.coverage : 0;
      };
      EXPECT_EQ(best.bound, coverage(std::ranges::max(subsets, {}, coverage)));
      for (const TestIndex test : best.subset.tests) {
        std::vector<TestIndex> others = best.subset.tests;
        std::erase(others, test);
        EXPECT_LT(rank(evaluate(problem, others)), rank(best.subset));
      }
    }
  }
}

TEST(Minimize, MatchesBruteForce) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const Problem problem = random_problem(seed, seed % 11, seed % 41);
    const std::vector<Subset> subsets = every_subset(problem);
    const Subset& whole = subsets.back();
    const bool with_faults = seed % 3 == 0;
    for (const Weight coverage : {Weight{0}, whole.coverage * 3 / 4, whole.coverage}) {
      const auto rank = [&](const Subset& each) {
        return std::tuple(each.coverage < coverage, with_faults && each.faults < whole.faults,
                          each.cost);
      };
      const Minimum least = minimize(problem, coverage, {.with_faults = with_faults});
      ASSERT_TRUE(is_truthful(problem, least.subset));
      ASSERT_EQ(rank(least.subset), rank(std::ranges::min(subsets, {}, rank)));
      EXPECT_TRUE(least.optimal);
      EXPECT_EQ(least.bound, least.subset.cost);
    }
  }
}

// Little effort takes the paths that are meant for huge problems.
TEST(Select, BoundsHoldAtAnyEffort) {
  int unproved = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const Problem problem = random_problem(seed, 22, 150);
    const Front front = exhaustive_front(problem, {.with_faults = false});
    for (const Subset& point : {front.points[front.points.size() / 2], front.points.back()}) {
      for (const double effort : {0.0, 3e-5, 8e-5, 3e-4, 1e-3, 1.0}) {
        const SearchOptions options{.with_faults = false, .effort = effort};
        const Selection best = select_subset(problem, point.cost, options);
        EXPECT_LE(best.subset.cost, point.cost);
        EXPECT_GE(best.bound, point.coverage);
        EXPECT_EQ(best.optimal, best.bound == best.subset.coverage);
        const Minimum least = minimize(problem, point.coverage, options);
        EXPECT_GE(least.subset.coverage, point.coverage);
        EXPECT_LE(least.bound, point.cost);
        EXPECT_EQ(least.optimal, least.bound == least.subset.cost);
        EXPECT_TRUE(effort < 1 || (best.optimal && least.optimal));
        unproved += !best.optimal;
      }
    }
  }
  EXPECT_GT(unproved, 20);
}

TEST(Select, ComesCloseOnAProblemTooLargeForTheSimplexMethod) {
  Random random(1);
  Problem problem{.weights = std::vector<Weight>(60'000, 1),
                  .tests = std::vector<ProblemTest>(8000)};
  for (ProblemTest& test : problem.tests) {
    test.cost = 1 + random.below(1000);
    for (std::uint32_t at = random.below(59'000); test.covers.size() < 50;
         at += 1 + random.below(15)) {
      test.covers.push_back(at);
    }
  }
  const Selection best = select_subset(problem, 100'000, {.effort = 0.5});
  EXPECT_LE(best.subset.cost, 100'000);
  EXPECT_GE(best.bound, best.subset.coverage);
  EXPECT_LT(best.gap, 0.005);
}

TEST(Select, RefusesWeightsThatWouldOverflowWithFaults) {
  Problem problem = problem_of({{"", max_total_cost, {0}, {0}}});
  problem.weights = {max_total_weight};
  EXPECT_THROW((void)select_subset(problem, 1, {}), UserError);
  EXPECT_EQ(select_subset(problem, max_total_cost, {.with_faults = false}).subset.coverage,
            max_total_weight);
}

}  // namespace
}  // namespace paretest
