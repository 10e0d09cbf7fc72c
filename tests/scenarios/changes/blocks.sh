#!/usr/bin/env bash
# An edit to one branch of a function selects the tests that can take it, and no others.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_library(product STATIC product.cpp helpers.cpp)
add_executable(unit unit.cpp)
target_link_libraries(unit product GTest::gtest_main)
add_test(NAME unit COMMAND unit)
END
write product.h <<'END'
int one(int), two(int), three(int), length(const char*);
void risk(int), count(int*);
extern const int prices[];
struct Error {};
END
write helpers.cpp <<'END'
#include <cstring>
#include "product.h"
int one(int) { return 1; }
int two(int) { return 2; }
int three(int) { return 3; }
int length(const char* text) { return std::strlen(text); }
void risk(int x) { if (x) throw Error(); }
void count(int* n) { ++*n; }
const int prices[] = {2, 3, 5};
END
write product.cpp <<'END'
#include "product.h"
int by_arm(int x) {
  if (x > 0) return one(10) + 10;
  if (x < -9) return three(50);
  return two(0); // last
}
int by_text(int x) { return x ? length("text") : two(x); }
int by_table(int x) { return x ? one(0) * prices[x] : two(x); }
int by_switch(int x) {
  switch (x) {
    case 0: return one(1);
    case 1: return one(2);
    case 2: case 6: return two(3);
    case 3: return two(4);
    case 4: return three(5);
    case 5: return three(6);
  }
  return 0;
}
int by_target(int x) {
  int n = 0;
  for (int i = 0; i < 3; ++i) {
    count(&n);
    if (one(i) == x) { risk(0); continue; }
  }
  return n;
}
int by_handler(int x) {
  if (x < 0) return one(x);
  try { risk(x); } catch (Error&) { return length("caught"); }
  return two(x);
}
int by_reach(int x) {
  if (x < 0) return one(x);
  try { risk(x); one(7); risk(0); } catch (Error&) { return three(x); }
  return two(x);
}
int by_goto(int x) {
  static void* const ways[] = {&&first, &&second};
  if (x < 0) goto first;
  if (x > 1) goto second;
  goto *ways[x];
first: return one(x);
second: return two(x);
}
int by_cache() {
  static int* cache;
  if (!cache) cache = new int(length("slow"));
  return *cache;
}
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
#include <chrono>
#include <thread>
int by_arm(int), by_text(int), by_table(int), by_switch(int), by_target(int), by_handler(int);
int by_reach(int), by_goto(int), by_cache();
#define CHECK(suite, name, condition) TEST(suite, name) { EXPECT_TRUE(condition); }
CHECK(Hit, Arm, by_arm(1) == 11)
CHECK(Hit, Text, by_text(1) == 4)
CHECK(Hit, Table, by_table(2) == 5)
CHECK(Hit, Switch, by_switch(6) == 2)
CHECK(Hit, Target, by_target(1) == 3)
CHECK(Hit, Handler, by_handler(1) == 6)
CHECK(Hit, Reach, by_reach(1) == 3)
CHECK(Hit, Goto, by_goto(0) == 1)
CHECK(Hit, FillsCache, by_cache() == 4)
CHECK(Hit, UsesCache, by_cache() == 4)
CHECK(Spared, Arm, by_arm(0) == 2)
CHECK(Spared, Text, by_text(0) == 2)
CHECK(Spared, Table, by_table(0) == 2)
CHECK(Spared, Switch, by_switch(3) == 2)
CHECK(Spared, Target, by_target(0) == 3)
CHECK(Spared, Handler, by_handler(0) == 2)
CHECK(Spared, Reach, by_reach(-1) == 1)
CHECK(Varies, WithTheClock, by_arm(std::chrono::steady_clock::now().time_since_epoch().count() < 0))
TEST(Varies, WithThreads) { std::thread([] { EXPECT_EQ(by_arm(0), 2); }).join(); }
END

breaking_edits() {
  replace product.cpp '+ 10' '+ 20'
  replace product.cpp '"text"' '"texts"'
  replace helpers.cpp '3, 5' '3, 7'
  replace product.cpp 'case 2: case 6:' 'case 2:'
  replace product.cpp 'case 4:' 'case 4: case 6:'
  replace product.cpp 'continue;' 'break;'
  replace product.cpp '"caught"' '"held"'
  replace product.cpp 'try { risk(x); one(7);' 'risk(x); try { one(7);'
  replace product.cpp '&&first, &&second' '&&second, &&first'
  replace product.cpp '"slow"' '"slower"'
  local hits=(Hit.{Arm,Text,Table,Switch,Target,Handler,Reach,Goto,FillsCache,UsesCache})
  # An optimiser may rearrange the whole of a function for an edit to one branch.
  if [[ $level == -O0 ]]; then
    expect_affected "${hits[@]}" Varies.{WithTheClock,WithThreads}
  else
    expect_affected_at_least "${hits[@]}" Varies.{WithTheClock,WithThreads}
    expect_equal "$(grep -c 'Spared.\(Text\|Table\|Handler\)' affected || true)" 0
  fi
  expect_caught "${hits[@]}"
}

# The tests that are spared keep their old recordings, whose blocks have moved.
edit_that_no_test_reaches() {
  undo
  replace product.cpp 'return three(50);' $'{\n  risk(0);\n  risk(0);\n  return three(50);\n  }'
  expect_affected Varies.{WithTheClock,WithThreads}
  expect_json '.untested_functions == ["by_arm(int) (product.cpp:2)"]' plan.json
  run_json paretest explain -B build product.cpp:9 --json
  expect_json '.tests | index("unit:Spared.Arm") and (index("unit:Hit.Arm") | not)' output
  run_json paretest explain -B build product.cpp:6 --json
  expect_json '.tests == []' output
}

both() {
  breaking_edits
  [[ $level != -O0 ]] || edit_that_no_test_reaches
}
with_each_toolchain both
