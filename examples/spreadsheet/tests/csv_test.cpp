#include "sheet/csv.h"

#include <gtest/gtest.h>

#include <random>

#include "sheet/error.h"

namespace sheet {
namespace {

TEST(Csv, ReadsRows) {
  EXPECT_EQ(read_csv("a,b\nc,d\n"), (Table{{"a", "b"}, {"c", "d"}}));
}

TEST(Csv, ReadsNothing) {
  EXPECT_TRUE(read_csv("").empty());
}

TEST(Csv, NeedsNoFinalLineBreak) {
  EXPECT_EQ(read_csv("a\nb"), (Table{{"a"}, {"b"}}));
}

TEST(Csv, ReadsWindowsLineBreaks) {
  EXPECT_EQ(read_csv("a\r\nb\r\n"), (Table{{"a"}, {"b"}}));
}

TEST(Csv, KeepsEmptyFields) {
  EXPECT_EQ(read_csv(",a,\n"), (Table{{"", "a", ""}}));
}

TEST(Csv, QuotesHideSeparators) {
  EXPECT_EQ(read_csv("\"a,\nb\"\n"), (Table{{"a,\nb"}}));
}

TEST(Csv, DoubledQuotesAreOne) {
  EXPECT_EQ(read_csv(R"("5"" disk")"), (Table{{"5\" disk"}}));
}

TEST(Csv, RejectsAnOpenQuote) {
  EXPECT_THROW(read_csv("a,\"b\n"), Error);
}

TEST(Csv, QuotesOnlyWhereNeeded) {
  EXPECT_EQ(write_csv({{"a", "b,c", "d"}}), "a,\"b,c\",d\n");
}

TEST(Csv, RandomTablesSurviveARoundTrip) {
  std::mt19937 random(1);
  const std::string alphabet = "ab,\"\n ";
  for (int round = 0; round < 1500; ++round) {
    Table table(20, std::vector<std::string>(20));
    for (std::vector<std::string>& row : table) {
      for (std::string& field : row) {
        while (random() % 8 != 0) field += alphabet[random() % alphabet.size()];
      }
    }
    ASSERT_EQ(read_csv(write_csv(table)), table);
  }
}

}  // namespace
}  // namespace sheet
