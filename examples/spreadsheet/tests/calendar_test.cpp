#include "sheet/calendar.h"

#include <gtest/gtest.h>

#include "sheet/error.h"

namespace sheet {
namespace {

TEST(Calendar, StartsIn1970) {
  EXPECT_EQ(to_serial({1970, 1, 1}), 0);
}

TEST(Calendar, CountsToTheMillennium) {
  EXPECT_EQ(to_serial({2000, 1, 1}), 10957);
}

TEST(Calendar, FebruaryLeaps) {
  EXPECT_EQ(days_in_month(2023, 2), 28);
  EXPECT_EQ(days_in_month(2024, 2), 29);
}

TEST(Calendar, CenturiesRarelyLeap) {
  EXPECT_EQ(days_in_month(2000, 2), 29);
  EXPECT_EQ(days_in_month(2100, 2), 28);
}

TEST(Calendar, RejectsTheThirtyFirstOfApril) {
  EXPECT_THROW(to_serial({2024, 4, 31}), Error);
}

TEST(Calendar, RejectsDaysBefore1970) {
  EXPECT_THROW(to_serial({1969, 12, 31}), Error);
  EXPECT_THROW(from_serial(-1), Error);
}

TEST(Calendar, FindsALeapDay) {
  const Date date = from_serial(19782);
  EXPECT_EQ(date.year * 10000 + date.month * 100 + date.day, 20240229);
}

TEST(Calendar, KnowsTheWeekday) {
  EXPECT_EQ(weekday(to_serial({2024, 12, 25})), 3);
}

TEST(Calendar, WeekendsAreNoWorkdays) {
  EXPECT_EQ(workdays(to_serial({2024, 6, 1}), to_serial({2024, 6, 2})), 0);
}

TEST(Calendar, CountsTheWorkdaysOfAYear) {
  EXPECT_EQ(workdays(to_serial({2024, 1, 1}), to_serial({2024, 12, 31})), 262);
}

TEST(Calendar, FourCenturiesSurviveARoundTrip) {
  for (int serial = 0; serial < 146097; ++serial) ASSERT_EQ(to_serial(from_serial(serial)), serial);
}

}  // namespace
}  // namespace sheet
