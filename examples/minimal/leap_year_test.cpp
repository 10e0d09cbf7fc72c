#include "leap_year.h"

#include <gtest/gtest.h>

TEST(LeapYear, OddYearsAreCommon) {
  EXPECT_FALSE(is_leap_year(2023));
}

TEST(LeapYear, EveryFourthYearLeaps) {
  EXPECT_TRUE(is_leap_year(2024));
}

TEST(LeapYear, OnlyEveryFourthCenturyLeaps) {
  EXPECT_FALSE(is_leap_year(1900));
  EXPECT_TRUE(is_leap_year(2000));
}
