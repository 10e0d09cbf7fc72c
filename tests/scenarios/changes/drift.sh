#!/usr/bin/env bash
# Each test is compared with its own last recording, however many runs and edits lie in between.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_library(product STATIC product.cpp)
add_executable(unit unit.cpp)
target_link_libraries(unit product GTest::gtest_main)
foreach(name A B C)
  add_test(NAME ${name} COMMAND unit --gtest_filter=Drift.${name})
endforeach()
set_tests_properties(B PROPERTIES ENVIRONMENT MODE=1)
END
write product.cpp <<'END'
int common() { return 1; }
int only_c() { return 1; }
int unused() { return 1; }
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
int common(), only_c();
TEST(Drift, A) { EXPECT_TRUE(common() > 0); }
TEST(Drift, B) { EXPECT_TRUE(common() > 0); }
TEST(Drift, C) { EXPECT_TRUE(only_c() > 0); }
END
record

# A test that did not run stays affected, though another has recorded the new code.
replace product.cpp 'common() { return 1' 'common() { return 2'
expect_affected Drift.{A,B}
run_ctest -R '^A$'
expect_affected Drift.B

replace product.cpp 'only_c() { return 1' 'only_c() { return 2'
expect_affected Drift.{B,C}
run_ctest -R '^C$'

# Back on the first branch, B is the one whose recording holds.
undo
expect_affected Drift.{A,C}
PARETEST_BUDGET=affected run_ctest
expect_ran A C
expect_affected

replace CMakeLists.txt MODE=1 MODE=2
expect_affected Drift.B
undo

replace CMakeLists.txt 'COMMAND unit' 'COMMAND unit --gtest_catch_exceptions=0'
expect_affected_at_least Drift.{A,B,C}
undo

# Of the changed functions, those that no test executes are named.
replace product.cpp 'unused() { return 1' 'unused() { return 2'
replace product.cpp 'int only_c() { return 1; }' $'int added() { return 3; }\nint only_c() { return added(); }'
expect_affected Drift.C
run paretest select -B build --budget affected
expect 'unused\(\)'
expect_no 'added\(\)'

# Counters say nothing of a program that was built again before the run was stored.
undo
write next.cpp < <(sed 's/only_c() { return 1/only_c() { return 0/' src/product.cpp)
cat >>src/CMakeLists.txt <<'END'
add_test(NAME rebuild COMMAND sh -c "cp ../src/next.cpp ../src/product.cpp && cmake --build .")
set_tests_properties(rebuild PROPERTIES DEPENDS "A;B;C")
END
build
run_ctest
expect_affected Drift.{A,B,C} rebuild
expect_reason Drift.C 'built again during the run'
