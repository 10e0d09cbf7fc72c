#include "sheet/address.h"

#include <gtest/gtest.h>

namespace sheet {
namespace {

TEST(Address, ParsesTheFirstCell) {
  EXPECT_EQ(parse_address("A1"), (Address{0, 0}));
}

TEST(Address, ParsesLowerCase) {
  EXPECT_EQ(parse_address("ab12"), (Address{11, 27}));
}

TEST(Address, NeedsColumnAndRow) {
  EXPECT_FALSE(parse_address("A"));
  EXPECT_FALSE(parse_address("7"));
  EXPECT_FALSE(parse_address(""));
}

TEST(Address, RejectsRowZero) {
  EXPECT_FALSE(parse_address("A0"));
}

TEST(Address, RejectsLettersAfterDigits) {
  EXPECT_FALSE(parse_address("A1B"));
}

TEST(Address, StopsAtTheEdgeOfTheSheet) {
  EXPECT_TRUE(parse_address("XFD1048576"));
  EXPECT_FALSE(parse_address("XFE1"));
  EXPECT_FALSE(parse_address("A1048577"));
}

TEST(Address, CarriesAfterZ) {
  EXPECT_EQ(to_string({0, 25}), "Z1");
  EXPECT_EQ(to_string({0, 26}), "AA1");
}

TEST(Address, EveryColumnSurvivesARoundTrip) {
  for (int row = 0; row < max_rows; row += 10007) {
    for (int column = 0; column < max_columns; ++column) {
      ASSERT_EQ(parse_address(to_string({row, column})), (Address{row, column}));
    }
  }
}

TEST(Range, GoesRowByRow) {
  EXPECT_EQ(cells_between({0, 0}, {1, 1}), (std::vector<Address>{{0, 0}, {0, 1}, {1, 0}, {1, 1}}));
}

TEST(Range, TakesItsCornersInAnyOrder) {
  EXPECT_EQ(cells_between({4, 0}, {2, 3}), cells_between({2, 0}, {4, 3}));
}

}  // namespace
}  // namespace sheet
