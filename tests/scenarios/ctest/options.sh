#!/usr/bin/env bash
# ctest's own options keep their meaning under a budget.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
gtest_discover_tests(unit TEST_FILTER Shop.A:Shop.B:Shop.C PROPERTIES LABELS early COST 50)
add_subdirectory(late)
END
write late/CMakeLists.txt <<'END'
foreach(letter D E F)
  add_test(NAME Shop.${letter} COMMAND unit --gtest_filter=Shop.${letter})
endforeach()
END
write CMakePresets.json <<'END'
{"version": 3,
 "configurePresets": [{"name": "dev", "generator": "Ninja", "binaryDir": "${sourceDir}/../build"}],
 "testPresets": [
   {"name": "base", "hidden": true, "configurePreset": "dev", "execution": {"jobs": 3}},
   {"name": "early", "inherits": "base", "filter": {"include": {"label": "early"}},
    "environment": {"PARETEST_BUDGET": "20%"}},
   {"name": "list", "inherits": "base", "execution": {"showOnly": "json-v1"}}]}
END
configure
build
run_ctest

# Filters apply before the budget does.
for filter in '-R Shop.[DE]' '-E Shop.[ABCF]' '--tests-regex Shop.D|Shop.E'; do
  # shellcheck disable=SC2086
  run_budget 75% $filter
  expect 'ran 1 of 2 tests'
  expect 'Start +[0-9]+: Shop.[DE]'
done
run_budget 50% -L early
expect 'ran 1 of 3 tests'
even_times
PARETEST_BUDGET=50% run ctest --test-dir build/late
expect 'ran 1 of 3 tests'
expect 'Start +[0-9]+: Shop.[DEF]'

# A preset's budget, filter and jobs all count: at -j3 each of three tests takes the whole time.
even_times
run_failing env -C src ctest --preset early
expect 'no test fits a budget of 20%'
replace CMakePresets.json 20% 1m
run env -C src ctest --preset early
expect_ran Shop.A Shop.B Shop.C
expect_equal "$(sql 'SELECT jobs FROM run ORDER BY id DESC LIMIT 1')" 3

# Listing shows every test, and records nothing.
runs=$(sql 'SELECT count(*) FROM run')
PARETEST_BUDGET=20% run_ctest -N
expect 'Total Tests: 6'
expect_no paretest:
PARETEST_BUDGET=20% run_json env -C src ctest --preset list
expect_json '.tests | length == 6'
expect_equal "$(sql 'SELECT count(*) FROM run')" "$runs"

# The plan's order wins over the project's COST, and --rerun-failed finds the right test.
touch_price a
FAIL=E run_ctest_failing -R Shop.E
FAIL=E PARETEST_BUDGET=affected run_ctest_failing --output-junit junit.xml
expect_equal "$(tests_run | xargs)" 'Shop.E Shop.A'
expect 'tests="2"' build/junit.xml
PARETEST_BUDGET=1ms run_ctest --rerun-failed
expect_ran Shop.E
PARETEST_BUDGET=1ms run_ctest -I 2,3
expect_ran Shop.B Shop.C
expect_no '^Shop.[D-F] [0-9]+ [1-9]' build/Testing/Temporary/CTestCostData.txt

# Every attempt is kept.
FAIL=B run_ctest_failing -R Shop.B --repeat until-pass:3
expect_equal "$(sql 'SELECT count(*) FROM failure WHERE run_id = (SELECT max(id) FROM run)')" 3
PARETEST_BUDGET=affected run_ctest --repeat until-fail:2
expect_ran Shop.B Shop.B

# With nothing affected the run succeeds, even where running nothing is an error.
PARETEST_BUDGET=affected run_ctest --no-tests=error
expect 'no test is affected'
run_budget 50% -Q
expect_no .
