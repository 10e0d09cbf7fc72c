#!/usr/bin/env bash
# select, explain and PARETEST_OBSERVE say what runs, what does not, and why.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
gtest_discover_tests(unit)
paretest_inputs(Shop.F FILES prices.csv)
END
write prices.csv <<<'f,6'
echo 'int unused() { return 7; }' >>src/shop.cpp
configure
build
run_ctest

run_json paretest export -B build --json
expect_json '.requirements == 6 and .labels[1] == "shop.cpp:2"'
expect_json '.tests[1] | .name == "unit:Shop.B" and .covers == [1] and .cost > 0'
run paretest explain -B build shop.cpp:3
expect '^unit:Shop.C$'
expect 'is reached by 1 test'
run_failing paretest explain -B build Shop.Z
expect 'no test is called Shop.Z'

replace shop.cpp 'return 7' 'return 8'
write prices.csv <<<'f,7'
touch_price a b
run paretest explain -B build Shop.A
expect 'unit:Shop.A is in with a budget of affected: it executes price_a\(\)'
run paretest explain -B build Shop.F
expect 'paretest_inputs'
run paretest explain -B build Shop.C
expect 'is out .* nothing that has changed'
even_times
run paretest select -B build --budget 25%
expect '2 affected tests that did not fit and would need'
expect 'no test executes the change to 1 function: unused\(\) \(shop.cpp:7\)'
expect '^1 of 6 tests chosen, 5 omitted'

FAIL=AD PARETEST_OBSERVE=1 PARETEST_BUDGET=affected run_ctest_failing
expect 'recorded 6 tests'
expect 'would have run 3 of 6 tests'
expect 'would have missed 1 of 2 failing tests: unit:Shop.D'
PARETEST_OBSERVE=maybe run_ctest_failing
expect 'PARETEST_OBSERVE is "maybe"'
