#!/usr/bin/env bash
# Budgets in time, percent and instructions are kept, and mistakes stop the run.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
gtest_discover_tests(unit)
if(PIN)
  paretest_pin(${PIN})
endif()
END
configure
build

run_failing paretest select -B build --budget 10%
expect 'run ctest once'
PARETEST_BUDGET=1ms run_ctest
expect 'recorded 6 tests'
expect 'the budget was not applied'

even_times
chosen() {
  run_json paretest select -B build --json "$@"
  jq '.order | length' output
}
expect_equal "$(chosen --budget 42%)" 2
expect_json '.coverage == 2 and .full_coverage == 6 and .optimal'
expect_equal "$(chosen --budget 100%)" 6
expect_equal "$(chosen --budget ' 1M 30S ')" 6
run_json paretest select -B build --budget 1m --json
one=$(jq '[.tests[].instructions] | max' output)
expect_equal "$(chosen --budget "$((3 * one))instr")" 3
expect_equal "$(chosen --budget 180ms)" 1
expect_equal "$(chosen --budget 180ms -j2)" 2

for mistake in 30 ten 150% -5s 1s1m; do
  PARETEST_BUDGET=$mistake run_ctest_failing
  expect "error: the budget \"$mistake\""
  expect_no Start
done

# The smallest budget that the message names does fit.
PARETEST_BUDGET=1% run_ctest_failing
expect 'no test fits a budget of 1%'
PARETEST_BUDGET=$(sed -n 's/.*raise it to at least //p' output) run_ctest
expect 'ran 1 of 6 tests'

# Rotation reaches every test, though each takes most of the budget.
cases_run >/dev/null
for _ in {1..16}; do run_budget 28%; done
expect_equal "$(cases_run | fold -w1 | sort -u | xargs)" 'A B C D E F'

configure -DPIN='Shop.[AB]' -DPARETEST_BUDGET=1%
run paretest doctor -B build
expect 'paretest_pin\(\) names "Shop.\[AB\]", which is no test'
configure -DPIN='unit:*.C'
build
run_ctest
expect_ran Shop.C
expect 'the pinned tests alone overrun the budget'
PARETEST_BUDGET=all run_ctest
expect 'recorded 6 tests'

# A pin holds in a program that has never been recorded.
replace CMakeLists.txt 'gtest_discover_tests(unit)' 'gtest_discover_tests(unit)
add_executable(other unit.cpp)
target_link_libraries(other shop GTest::gtest_main)
add_test(NAME other COMMAND other)'
configure -DPIN='other:*.E'
build
run_json paretest select -B build --budget 1instr --json
expect_json '.order == ["other:Shop.E"]'
