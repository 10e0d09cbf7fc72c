#include "sheet/sheet.h"

#include <gtest/gtest.h>

#include <cmath>

namespace sheet {
namespace {

std::string recalculated(std::string_view csv) {
  return write_csv(Sheet(read_csv(csv)).to_table());
}

TEST(Sheet, StartsEmpty) {
  EXPECT_EQ(Sheet().shown({3, 3}), "");
}

TEST(Sheet, ShowsTextAsItIs) {
  EXPECT_EQ(recalculated("12 apples\n"), "12 apples\n");
}

TEST(Sheet, ComputesAFormula) {
  EXPECT_EQ(recalculated("6,7,=A1*B1\n"), "6,7,42\n");
}

TEST(Sheet, FormulasMayLookAhead) {
  EXPECT_EQ(recalculated("=B1+1,=C1+1,1\n"), "3,2,1\n");
}

TEST(Sheet, PadsShortRows) {
  EXPECT_EQ(recalculated("a,b\nc\n"), "a,b\nc,\n");
}

TEST(Sheet, ErrorsSpread) {
  EXPECT_EQ(recalculated("=1/0,=A1+1\n"), "#DIV/0!,#DIV/0!\n");
}

TEST(Sheet, ReportsACycle) {
  EXPECT_EQ(recalculated("=B1,=A1\n"), "#CYCLE!,#CYCLE!\n");
}

TEST(Sheet, RecoversWhenACycleIsBroken) {
  Sheet sheet(read_csv("=B1,=A1"));
  ASSERT_EQ(sheet.shown({0, 0}), "#CYCLE!");
  sheet.set({0, 1}, "5");
  EXPECT_EQ(sheet.shown({0, 0}), "5");
}

TEST(Sheet, ClearingACellUpdatesItsReaders) {
  Sheet sheet(read_csv("2,4,=AVERAGE(A1:B1)"));
  ASSERT_EQ(sheet.number({0, 2}), 3);
  sheet.set({0, 0}, "");
  EXPECT_EQ(sheet.number({0, 2}), 4);
}

TEST(Workbook, ComputesSharedCellsOnce) {
  Sheet sheet(read_csv("1\n1\n"));
  for (int row = 2; row < 70; ++row) {
    sheet.set({row, 0}, "=" + to_string({row - 1, 0}) + "+" + to_string({row - 2, 0}));
  }
  EXPECT_EQ(sheet.number({69, 0}), 190392490709135);
}

TEST(Workbook, SavingsFollowTheInterestRate) {
  Sheet sheet(read_csv("1000"));
  for (int row = 1; row <= 360; ++row) {
    sheet.set({row, 0}, "=" + to_string({row - 1, 0}) + "*(1+B1/1200)");
  }
  for (int tenths = 1; tenths <= 100; ++tenths) {
    sheet.set({0, 1}, std::to_string(tenths / 10.0));
    ASSERT_NEAR(*sheet.number({360, 0}), 1000 * std::pow(1 + tenths / 12000.0, 360), 1e-6);
  }
}

TEST(Workbook, RunningTotalsGrowAsTriangles) {
  Sheet sheet;
  for (int row = 0; row < 2000; ++row) {
    sheet.set({row, 0}, std::to_string(row + 1));
    sheet.set({row, 1}, "=SUM(A1:" + to_string({row, 0}) + ")");
  }
  for (int row = 0; row < 2000; ++row) ASSERT_EQ(sheet.number({row, 1}), (row + 1) * (row + 2) / 2);
}

TEST(Workbook, MovingMediansFollowATrend) {
  Sheet sheet;
  for (int row = 0; row < 3000; ++row) sheet.set({row, 0}, std::to_string(row));
  for (int row = 0; row < 2900; ++row) {
    sheet.set({row, 1}, "=MEDIAN(" + to_string({row, 0}) + ":" + to_string({row + 99, 0}) + ")");
  }
  for (int row = 0; row < 2900; ++row) ASSERT_EQ(sheet.number({row, 1}), row + 49.5);
}

}  // namespace
}  // namespace sheet
