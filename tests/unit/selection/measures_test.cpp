#include "selection/measures.h"

#include <gtest/gtest.h>

#include <cmath>

#include "selection/comparison.h"
#include "selection/examples.h"
#include "selection/order.h"

namespace paretest {
namespace {

TEST(Order, StartsAfreshWhenNothingIsAdded) {
  const Problem problem = problem_of({{"nothing", 1},
                                      {"dear copy", 9, {0, 1, 2}},
                                      {"wide", 2, {0, 1, 2}},
                                      {"cheap copy", 1, {0}},
                                      {"failed", 2, {3}, {0}}});
  EXPECT_EQ(fail_early_order(problem, first_indexes(5)), (std::vector<TestIndex>{4, 2, 3, 1, 0}));
}

TEST(Order, KeepsEveryTestOfARepetitiveSuite) {
  const Problem problem = problem_of(std::vector<ProblemTest>(20'000, {"", 1, {0, 1}}));
  EXPECT_EQ(fail_early_order(problem, first_indexes(20'000)), first_indexes(20'000));
}

TEST(Order, IsScoredByApfdAndApfdc) {
  const Problem problem = problem_of({{"", 2, {}, {0}}, {"", 6}, {"", 2, {}, {0, 1, 2}}});
  const auto detection = detection_of(problem, first_indexes(3));
  ASSERT_TRUE(detection);
  EXPECT_DOUBLE_EQ(detection->apfd, 1 - (1 + 3 + 3) / 9.0 + 1 / 6.0);
  EXPECT_NEAR(detection->apfdc, (9 + 1 + 1) / 30.0, 1e-12);
  EXPECT_FALSE(detection_of(problem, std::vector<TestIndex>{1}));
}

TEST(Measures, FindTheElbow) {
  const std::vector<Subset> front{{1, 40}, {3, 80}, {40, 95}, {100, 100}};
  EXPECT_EQ(elbow_of(front, false), 1U);
  EXPECT_FALSE(elbow_of({}, false));
}

TEST(Measures, MeasureHypervolume) {
  const std::vector<Subset> front{{2, 5, 0}, {6, 10, 1}};
  const Subset whole{10, 10, 1};
  EXPECT_DOUBLE_EQ(hypervolume(front, whole, false), 0.5 * 0.8 + 0.5 * 0.4);
  EXPECT_DOUBLE_EQ(hypervolume(front, whole, true), (0.6 + 0.4) / 2);
}

// With one or two degrees of freedom, Student's distribution has a closed form.
TEST(Measures, RunWelchsTest) {
  const Sample low = sample_of(std::vector<double>{0, 2});
  const Sample high = sample_of(std::vector<double>{4, 6});
  const WelchTest test = welch_test(high, low);
  EXPECT_DOUBLE_EQ(test.t, 4 / std::sqrt(2));
  EXPECT_NEAR(test.p, 1 - test.t / std::sqrt(2 + test.t * test.t), 1e-12);
  EXPECT_NEAR(welch_test({1, 2, 0}, low).p, 0.5, 1e-12);
  EXPECT_EQ(welch_test({1, 2, 0}, {20, 2, 0}).p, 1);
  EXPECT_EQ(welch_test({1, 3, 0}, {20, 2, 0}).p, 0);
}

TEST(Comparison, CountsPointsOnTheReferenceFront) {
  const std::vector algorithms{front_algorithm("greedy"), front_algorithm("nsga2")};
  const FrontComparison comparison = compare_fronts(paper_example(), algorithms, {.runs = 3});
  EXPECT_EQ(comparison.reference_size, 4U);
  EXPECT_TRUE(comparison.reference_exact);
  EXPECT_EQ(comparison.scores[0].size.mean, 2);
  EXPECT_EQ(comparison.scores[0].undominated.mean, 1);
  EXPECT_EQ(comparison.scores[1].undominated.mean, 4);
  EXPECT_EQ(comparison.scores[1].undominated.size, 3U);
}

}  // namespace
}  // namespace paretest
