#include "sheet/formula.h"

#include <gtest/gtest.h>

#include "sheet/error.h"

namespace sheet {
namespace {

/// Column A holds its row numbers, and the other columns are empty.
double value_of(const std::string& formula) {
  return evaluate(formula, [](Address address) {
    return address.column == 0 ? std::optional<double>(address.row + 1) : std::nullopt;
  });
}

std::string error_of(const std::string& formula) {
  try {
    return "no error, but " + std::to_string(value_of(formula));
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Formula, ReadsANumber) {
  EXPECT_EQ(value_of("1.5e3"), 1500);
}

TEST(Formula, MultipliesBeforeAdding) {
  EXPECT_EQ(value_of("2 + 3 * 4"), 14);
}

TEST(Formula, SubtractsFromTheLeft) {
  EXPECT_EQ(value_of("10-3-2"), 5);
}

TEST(Formula, DividesFromTheLeft) {
  EXPECT_EQ(value_of("24/4/2"), 3);
}

TEST(Formula, RaisesFromTheRight) {
  EXPECT_EQ(value_of("2^3^2"), 512);
}

TEST(Formula, NegatesAfterRaising) {
  EXPECT_EQ(value_of("-2^2"), -4);
}

TEST(Formula, BracketsComeFirst) {
  EXPECT_EQ(value_of("(2+3)*4"), 20);
}

TEST(Formula, ReadsCells) {
  EXPECT_EQ(value_of("A2*a5"), 10);
}

TEST(Formula, AnEmptyCellIsZero) {
  EXPECT_EQ(value_of("B1+1"), 1);
}

TEST(Formula, ReportsDivisionByZero) {
  EXPECT_EQ(error_of("1/(2-2)"), "#DIV/0!");
}

TEST(Formula, ReportsOverflow) {
  EXPECT_EQ(error_of("10^999"), "#NUM!");
}

TEST(Formula, ReportsBadSyntax) {
  for (const char* formula : {"", "1+", "(1", "1 2"}) EXPECT_EQ(error_of(formula), "#SYNTAX!");
}

TEST(Formula, ReportsABadAddress) {
  EXPECT_EQ(error_of("A0"), "#REF!");
}

TEST(Formula, AddsAHundredThousandTerms) {
  std::string formula = "0";
  for (int row = 1; row <= 100000; ++row) formula += "+A" + std::to_string(row);
  EXPECT_EQ(value_of(formula), 5000050000);
}

TEST(Function, SumTakesRangesAndValues) {
  EXPECT_EQ(value_of("SUM(A1:A4, 2*5)"), 20);
}

TEST(Function, CountSkipsEmptyCells) {
  EXPECT_EQ(value_of("COUNT(A1:C3)"), 3);
}

TEST(Function, MaxOfNothingIsZero) {
  EXPECT_EQ(value_of("MAX() + MAX(A1:A7)"), 7);
}

TEST(Function, MedianOfARange) {
  EXPECT_EQ(value_of("MEDIAN(A1:A4)"), 2.5);
}

TEST(Function, CallsNest) {
  EXPECT_EQ(value_of("ROUND(SQRT(AVERAGE(1, 3)), 2)"), 1.41);
}

TEST(Function, DatesCountWorkdays) {
  EXPECT_EQ(value_of("WORKDAYS(DATE(2024, 2, 1), DATE(2024, 2, 29))"), 21);
}

TEST(Function, ChecksItsArguments) {
  EXPECT_EQ(error_of("SQRT(1, 2)"), "#ARGS!");
  EXPECT_EQ(error_of("SQRT(-1)"), "#NUM!");
}

TEST(Function, ReportsAnUnknownName) {
  EXPECT_EQ(error_of("TOTAL(1)"), "#NAME?");
}

}  // namespace
}  // namespace sheet
