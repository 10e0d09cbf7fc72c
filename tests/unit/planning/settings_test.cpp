#include "planning/settings.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "support/user_error.h"

namespace paretest {
namespace {

std::string refusal(const std::string& text) {
  try {
    static_cast<void>(parse_budget(text));
  } catch (const UserError& error) {
    return std::string(error.what()) + "; " + error.next_step();
  }
  return "accepted";
}

TEST(Budget, ReadsTimes) {
  for (const auto& [text, us] :
       std::vector<std::pair<std::string, double>>{{"500ms", 5e5},
                                                   {"30s", 30e6},
                                                   {" 1M 30 S\r", 90e6},
                                                   {"2h", 7200e6},
                                                   {".5min", 30e6},
                                                   {"1h2m3s4ms", 3723004e3}}) {
    EXPECT_EQ(parse_budget(text).kind, BudgetKind::time) << text;
    EXPECT_DOUBLE_EQ(parse_budget(text).amount, us) << text;
  }
}

TEST(Budget, ReadsTheOtherKinds) {
  EXPECT_EQ(parse_budget("").kind, BudgetKind::all);
  EXPECT_EQ(parse_budget("ALL").kind, BudgetKind::all);
  EXPECT_EQ(parse_budget("Affected ").kind, BudgetKind::affected);
  EXPECT_EQ(parse_budget("2.5 %").kind, BudgetKind::percent);
  EXPECT_EQ(parse_budget("2.5 %").amount, 2.5);
  EXPECT_EQ(parse_budget("2E9 Instr").kind, BudgetKind::instructions);
  EXPECT_EQ(parse_budget("2E9 Instr").amount, 2e9);
}

TEST(Budget, RefusesABareNumberAsAmbiguous) {
  EXPECT_EQ(refusal("30"),
            "the budget \"30\" has no unit, so it is ambiguous; write 30s, 30% or 30instr");
}

TEST(Budget, RefusesWhatItCannotMean) {
  for (const char* text : {"-1s", "nans", "inf%", "101%", "1e999s", "1e30instr", "9000h", "1m30",
                           "1s1m", "1s1s", "s", "%", "1,5s", "10%s", "affected!", "0x10s"}) {
    EXPECT_NE(refusal(text), "accepted") << text;
  }
}

TEST(Budget, AnyTextIsRefusedOrGivesASaneAmount) {
  constexpr std::string_view alphabet = "0123456789..ee-+ msh%instr\xff";
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (auto length = random() % 7; length > 0; --length)
      text += alphabet[random() % alphabet.size()];
    if (refusal(text) != "accepted") continue;
    ++accepted;
    const Budget budget = parse_budget(text);
    ASSERT_TRUE(budget.amount >= 0 && budget.amount <= 1e18) << text;
    ASSERT_EQ(parse_budget(budget.text).amount, budget.amount) << text;
  }
  EXPECT_GT(accepted, 100);
}

TEST(Shard, CountsFromOne) {
  EXPECT_EQ(parse_shard(" 2 / 4 ").index, 1U);
  EXPECT_EQ(parse_shard("2/4").count, 4U);
  EXPECT_EQ(parse_shard("").count, 1U);
  for (const char* text : {"0/4", "5/4", "2", "2/", "/4", "1/2/3", "-1/2", "1/99999", "a/b"}) {
    EXPECT_THROW(static_cast<void>(parse_shard(text)), UserError) << text;
  }
}

}  // namespace
}  // namespace paretest
