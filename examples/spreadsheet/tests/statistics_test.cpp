#include "sheet/statistics.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "sheet/error.h"

namespace sheet {
namespace {

TEST(Sum, OfNothingIsZero) {
  EXPECT_EQ(sum({}), 0);
}

TEST(Sum, KeepsSmallTerms) {
  EXPECT_EQ(sum({1, 1e100, 1, -1e100}), 2);
}

TEST(Sum, DoesNotDriftOverMillionsOfTerms) {
  EXPECT_DOUBLE_EQ(sum(std::vector<double>(5000000, 0.1)), 500000);
}

TEST(Mean, IsTheSumOverTheCount) {
  EXPECT_EQ(mean({1, 2, 6}), 3);
}

TEST(Mean, NeedsANumber) {
  EXPECT_THROW(mean({}), Error);
}

TEST(Median, OfAnOddCountIsTheMiddle) {
  EXPECT_EQ(median({9, 1, 5}), 5);
}

TEST(Median, OfAnEvenCountLiesBetween) {
  EXPECT_EQ(median({4, 1, 2, 9}), 3);
}

TEST(Median, NeedsANumber) {
  EXPECT_THROW(median({}), Error);
}

TEST(Median, IgnoresTheOrder) {
  std::vector<double> numbers(1000001);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937(1));
  EXPECT_EQ(median(numbers), 500000);
}

TEST(Deviation, IsThatOfASample) {
  EXPECT_DOUBLE_EQ(standard_deviation({1, 3, 5}), 2);
}

TEST(Deviation, NeedsTwoNumbers) {
  EXPECT_THROW(standard_deviation({1}), Error);
}

}  // namespace
}  // namespace sheet
