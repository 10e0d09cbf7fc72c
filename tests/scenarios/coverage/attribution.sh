#!/usr/bin/env bash
# From a real build to the history: each line and each verdict goes to the test that it belongs to.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'END'
add_library(product product.cpp)
add_executable(unit tests/unit.cpp)
target_link_libraries(unit product GTest::gtest_main)
add_test(NAME all COMMAND unit)
END
write product.cpp <<'END'
void die_fast() { __builtin_trap(); }
void die_afresh() { __builtin_trap(); }
int in_child() { return 0; }
int in_threads() { return 4; }
int first() { return 5; }
int second() { return 6; }
struct Global { Global(); int value; } global;
Global::Global() : value(8) {}
END
write tests/unit.cpp <<'END'
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/wait.h>
void die_fast(), die_afresh();
int in_child(), in_threads(), first(), second();
struct World : testing::Environment {
  void SetUp() override { if (getenv("NO_WORLD")) GTEST_SKIP(); }
};
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new World);
  return RUN_ALL_TESTS();
}
TEST(Dies, Fast) { EXPECT_DEATH(die_fast(), ""); }
TEST(Dies, Afresh) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(die_afresh(), "");
}
TEST(Works, InChild) {
  if (fork() == 0) _exit(in_child());
  wait(nullptr);
}
TEST(Works, InThreads) {
  pthread_t threads[4];
  for (pthread_t& thread : threads) {
    pthread_create(&thread, nullptr, [](void*) -> void* { return in_threads(), nullptr; }, nullptr);
  }
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
}
struct Set : testing::Test {
  static void SetUpTestSuite() { ASSERT_FALSE(getenv("NO_SET_UP")); }
};
TEST_F(Set, First) {
  if (getenv("SKIP")) GTEST_SKIP();
  EXPECT_TRUE(first() == 5);
}
TEST_F(Set, Second) { EXPECT_TRUE(second() == 6 && (!getenv("MARK") || mkdir(getenv("MARK"), 0700))); }
END
ulimit -c 0
configure
build
run_ctest
expect 'recorded 6 tests'

# The child of a threadsafe death test also constructs the globals again.
expect_own_lines() {
  run_json paretest export -B build --json
  # shellcheck disable=SC2016
  expect_json '.labels as $at | [.tests[] | [.name, $at[.covers[]], .cost > 0] | join(" ")] == [
    "unit:Dies.Fast product.cpp:1 true",
    "unit:Dies.Afresh product.cpp:2 product.cpp:7 product.cpp:8 true",
    "unit:Works.InChild product.cpp:3 true", "unit:Works.InThreads product.cpp:4 true",
    "unit:Set.First product.cpp:5 true", "unit:Set.Second product.cpp:6 true"]'
}
# expect_chosen JSON: the cases that `affected` takes. Every test, in or out, has a reason.
expect_chosen() {
  run_json paretest select -B build --budget affected --json
  expect_json "(.order | map(ltrimstr(\"unit:\")) | sort) == $1 and all(.tests[]; .reason != \"\")"
}
expect_own_lines

# A failed set-up is a failure. A skip, of a case or of everything, mends nothing and erases nothing.
NO_SET_UP=1 run_ctest_failing
expect_chosen '["Set.First", "Set.Second"]'
NO_WORLD=1 run_ctest
expect_chosen '["Set.First", "Set.Second"]'
SKIP=1 run_ctest
expect_chosen '["Set.First"]'
run_ctest
SKIP=1 run_ctest
NO_WORLD=1 run_ctest
expect_own_lines
expect_chosen '[]'

replace product.cpp 'value(8)' 'value(9)'
build
run_json paretest select -B build --budget affected --json
expect_json '.tests | length == 6 and all(.affected and (.reason | test("Global::Global")))'
replace product.cpp 'value(9)' 'value(8)'

# The tests' own lines are no coverage, yet an edit to one is seen.
replace tests/unit.cpp 'first() == 5' 'first() > 4'
echo 'TEST(Works, Newly) {}' >>src/tests/unit.cpp
build
run_json paretest select -B build --budget affected --json
expect_json '.order - ["unit:Dies.Afresh"] == ["unit:Works.Newly", "unit:Set.First"]'

# A retry that passes is a flake in one run of two, and no fault.
rm -r src/.paretest
run_ctest
MARK=$scratch/mark run_ctest --repeat until-pass:3
run_json paretest faults -B build --json
expect_json '.faults == [] and [.flaky[] | .test, .flaky_runs, .runs] == ["unit:Set.Second", 1, 2]'

# Without its table, nothing is known of a program: its tests run, and their cost is not zero.
objcopy --remove-section .pdr.paretest build/unit
for _ in 1 2; do
  PARETEST_BUDGET=affected run_ctest
  expect 'ran 7 of 7 tests'
done
expect_equal "$(sqlite3 src/.paretest/history.db 'SELECT count(instructions) FROM test_state')" 0
run paretest export -B build --output problem.json
expect 'costs are estimated from their times'
expect_json 'all(.tests[]; .cost > 0)' problem.json
PARETEST_BUDGET=1e6instr run_ctest_failing
expect 'in instructions, but none were counted'
