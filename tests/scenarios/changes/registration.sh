#!/usr/bin/env bash
# Edits that alter only what an initialiser hands to GoogleTest, while each name stays.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_executable(unit unit.cpp)
target_link_libraries(unit GTest::gtest_main)
add_test(NAME unit COMMAND unit)
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
TEST(Plain, Passes) {}

template <typename T> struct Wide : testing::Test {};
using Types = testing::Types<int, long>;
TYPED_TEST_SUITE(Wide, Types);
TYPED_TEST(Wide, Fits) { EXPECT_TRUE(sizeof(TypeParam) >= 4); }

struct Made : testing::Test {
  int value;
  explicit Made(int x) : value(x) {}
  void TestBody() override { EXPECT_TRUE(value == 1); }
};
static void* make(int value) {
  return testing::RegisterTest("Made", "One", nullptr, nullptr, "", 0, [=] { return new Made(value); });
}
static void* made = make(1);

struct Bare : testing::Test {};
TEST_F(Bare, HasNoVariable) { EXPECT_TRUE(getenv("SCENARIO_MODE") == nullptr); }
END

edits() {
  replace unit.cpp '<int, long>' '<char, int, long>'
  replace unit.cpp 'make(1)' 'make(2)'
  expect_affected_at_least Wide/{0,1}.Fits Made.One
  expect_no Plain.Passes affected
  expect_caught Wide/0.Fits Made.One
  undo

  replace unit.cpp 'Bare : testing::Test {}' \
    'Bare : testing::Test { static void SetUpTestSuite() { setenv("SCENARIO_MODE", "1", 1); } }'
  expect_affected_at_least Bare.HasNoVariable
}
with_each_toolchain edits
