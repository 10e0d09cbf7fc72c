#!/usr/bin/env bash
# A test that can take another path than the recorded one is affected by edits to that path too.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_library(product STATIC product.cpp)
add_executable(unit unit.cpp)
target_link_libraries(unit product GTest::gtest_main)
add_test(NAME unit COMMAND unit)
END
write product.h <<'END'
#include <chrono>
using Now = std::chrono::system_clock::time_point (*)();
struct Engine { int rate = 0; void start(); int price(int n); };
int serial(), stamp(), append(), noise(), width(bool), limit(), square(int), sign(int);
int fee(Now now = std::chrono::system_clock::now);
END
write product.cpp <<'END'
#include "product.h"
#include <fcntl.h>
#include <cstdio>
#include <map>
int serial() {
  int number = 7;
  if (FILE* in = fopen("serial", "r")) { number = fgetc(in) + 100 - 100; fclose(in); }
  FILE* out = fopen("serial", "w"); fputc(7, out); fclose(out);
  return number;
}
int stamp() { return open("stamp", O_CREAT | O_EXCL | O_WRONLY, 0644) < 0 ? 100 : 0; }
int append() {
  FILE* log = fopen("log", "a"); long size = ftell(log); fputc(1, log); fclose(log);
  return size ? 100 : 0;
}
int noise() {
  FILE* in = fopen("/dev/urandom", "r"); int byte = fgetc(in); fclose(in);
  return byte == EOF ? 200 : 0;
}
int fee(Now now) { return now().time_since_epoch().count() < 0 ? 300 : 0; }
void Engine::start() { rate = 400; }
int Engine::price(int n) { if (!rate) start(); return rate * n; }
int width(bool wide) { int w = 80; if (wide) w = 500; static const int first = w; return first; }
static int& slot() { static int value; return value; }
static int get() { return slot(); }
static void put(int value) { slot() = value; }
int limit() { if (!get()) put(600); return get(); }
int square(int n) {
  static std::map<int, int> memo;
  if (memo.count(n)) return memo[n] + 700 - 700;
  return memo[n] = n * n;
}
int sign(int n) { return n < 0 ? -800 : 1; }
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
#include "product.h"
TEST(Finds, ItsOwnFile) { EXPECT_EQ(serial(), 7); }
TEST(Finds, AStamp) { EXPECT_LE(stamp(), 100); }
TEST(Finds, ALog) { EXPECT_LE(append(), 100); }
TEST(Finds, ADevice) { EXPECT_EQ(noise(), 0); }
TEST(Finds, AClock) { EXPECT_EQ(fee(), 0); }
TEST(Static, First) { EXPECT_GT(width(true), 0); }
TEST(Static, Second) { EXPECT_EQ(width(false), 500); }
TEST(Number, First) { EXPECT_GT(limit(), 0); }
TEST(Number, Second) { EXPECT_EQ(limit(), 600); }
TEST(Memo, Cold) { EXPECT_EQ(square(3), 9); }
// Later.
struct Shared : testing::TestWithParam<std::tuple<std::shared_ptr<Engine>, int>> {};
TEST_P(Shared, Price) {
  const int n = std::get<1>(GetParam());
  EXPECT_EQ(std::get<0>(GetParam())->price(n), 400 * n);
}
INSTANTIATE_TEST_SUITE_P(, Shared, testing::Combine(testing::Values(std::make_shared<Engine>()),
                                                    testing::Range(0, 2)));
struct Plain : testing::TestWithParam<std::tuple<std::string, int>> {};
TEST_P(Plain, Sign) { EXPECT_NE(sign(std::get<1>(GetParam())), 0); }
INSTANTIATE_TEST_SUITE_P(, Plain, testing::Combine(testing::Values("a"), testing::Values(-1, 1)));
END
record

# The new test runs by itself, so no recording shows the memo being used.
replace unit.cpp '// Later.' 'TEST(Memo, Warm) { EXPECT_EQ(square(3), 9); }'
build
PARETEST_BUDGET=affected run_ctest
expect 'ran 1 of'

sed -Ei 's/([1-8])00/\101/' src/product.cpp
expect_affected Finds.{ItsOwnFile,AStamp,ALog,ADevice,AClock} {Static,Number}.{First,Second} \
  Memo.{Cold,Warm} Shared.Price/{0,1} Plain.Sign/0
expect_reason Static.Second 'may take another path after other tests, and executes width'
expect_caught Finds.{ItsOwnFile,AStamp,ALog} {Static,Number}.Second Memo.Warm Shared.Price/1
