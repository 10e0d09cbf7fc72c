#!/usr/bin/env bash
# Every way of registering tests is recorded, and then selected case by case.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
if(STYLE STREQUAL discovered)
  gtest_discover_tests(unit TEST_PREFIX "pre.")
elseif(STYLE STREQUAL discovered_late)
  gtest_discover_tests(unit DISCOVERY_MODE PRE_TEST)
elseif(STYLE STREQUAL scanned)
  gtest_add_tests(TARGET unit SOURCES names.txt)
elseif(STYLE STREQUAL whole)
  add_test(NAME all COMMAND unit)
endif()
END
printf 'TEST(Shop, %s)\n' A B C D E F | write names.txt

for style in discovered discovered_late scanned whole; do
  configure -DSTYLE=$style
  build
  run_ctest
  expect 'paretest: recorded 6 tests'
  expect_equal "$(cases_run)" ABCDEF

  PARETEST_BUDGET=affected run_ctest
  expect 'no test is affected'
  expect_equal "$(cases_run)" ''

  touch_price b e
  PARETEST_BUDGET=affected run_ctest
  expect 'ran 2 of 6 tests'
  expect_equal "$(cases_run | fold -w1 | sort | xargs)" 'B E'

  # What last failed goes first, with no change to the code.
  FAIL=F run_ctest_failing
  cases_run >/dev/null
  touch_price a
  PARETEST_BUDGET=affected run_ctest
  expect_equal "$(cases_run)" FA
done
expect_equal "$(sql 'SELECT group_concat(name) FROM test')" \
  unit:Shop.A,unit:Shop.B,unit:Shop.C,unit:Shop.D,unit:Shop.E,unit:Shop.F

# A new case of a program that is one CTest test runs, and a deleted one is forgotten.
replace unit.cpp 'CASE(F, price_f, 6)' 'CASE(G, price_f, 6)'
build
run_json paretest select -B build --budget affected --json
expect_json '[.tests[] | select(.step == "new").name] == ["unit:Shop.G"] and (.tests | length) == 6'
PARETEST_BUDGET=affected run_ctest
[[ $(cases_run) == G* ]] || fail "the new case did not run first"

# A filter in the environment hides cases for one run only.
touch_price a b
GTEST_FILTER='*.A' PARETEST_BUDGET=affected run_ctest
expect_equal "$(cases_run)" A
PARETEST_BUDGET=affected run_ctest
expect_equal "$(cases_run)" B
