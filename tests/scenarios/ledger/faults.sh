#!/usr/bin/env bash
# Real breaks, crashes and flakes become faults and flaky tests, which can be decided on, replayed,
# and read in a browser. Coverage is exported for genhtml.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'EOF'
add_library(shop cart.cpp tax.cpp)
add_executable(unit shop_test.cpp)
target_link_libraries(unit shop GTest::gtest_main)
gtest_discover_tests(unit)
EOF
write cart.cpp <<'EOF'
int total(int price, int count) { return price * count; }
int unused() { return 1; }
EOF
write tax.cpp <<'EOF'
int tax(int price) {
  return price / 10;
}
EOF
write shop_test.cpp <<'EOF'
#include <gtest/gtest.h>
int total(int price, int count);
int tax(int price);
TEST(Cart, Adds) { EXPECT_EQ(total(5, 1), 5) << "</script><img src=x> \xff"; }
TEST(Cart, Sums) { EXPECT_EQ(total(5, 3), 15); }
TEST(Tax, Adds) { EXPECT_EQ(tax(100), 10); }
TEST(Tax, Rounds) { EXPECT_EQ(tax(19), 1); }
TEST(Net, Retries) { EXPECT_EQ(getenv("OUTAGE"), nullptr); }
EOF
configure
build
run_failing paretest faults -B build
expect 'no recorded runs'
run_ctest

# expect_faults JSON: the id, state and tests of each fault.
expect_faults() {
  run_json paretest faults -B build --json
  expect_json "[.faults[] | [.id, .state, .tests[]]] == $1"
}

replace cart.cpp 'price * count' 'price + count'
build
run_ctest_failing
expect 'new fault 1: 2 tests, suspect total\(int, int\)'
replace tax.cpp 'return price / 10;' 'if (price > 50) __builtin_trap(); return price / 10;'
build
OUTAGE=1 run_ctest_failing
expect_faults '[[1, "open", "unit:Cart.Adds", "unit:Cart.Sums"], [2, "open", "unit:Tax.Adds"]]'
expect_json '[.flaky[] | [.test, .flaky_runs, .runs]] == [["unit:Net.Retries", 1, 3]]'
run paretest faults -B build show 2
expect 'unit:Tax.Adds crashed'
run paretest report -B build --output summary.md
expect '^## Paretest: 4 of 5 tests failed' summary.md
expect 'Net.Retries. failed at .shop_test.cpp:8. \(flaky\)' summary.md

# Undoing the edit that crashed is a fix, and no pass on the same code.
replace tax.cpp 'if (price > 50) __builtin_trap(); ' ''
replace cart.cpp 'price + count' 'price * count'
build
run_ctest
expect 'fault 2 is fixed'
replace tax.cpp 'return price' 'for (int i = 0; i < 99999; ++i) {} return price'
replace cart.cpp 'price * count' 'price'
build
run_ctest_failing
run_json paretest faults -B build --json --state open
expect_json '[.faults[] | .id, .suspects[]] == [3, "total(int, int)"]'

run paretest report -B build --output report.html
run "$checkout/tests/tools/run-page.sh" report.html "$checkout/tests/scenarios/ledger/page_checks.js" 500
expect_equal "$(<output)" checked

run_json paretest backtest -B build --json
expect_json '.faults.count == 3 and .failing_runs.count == 3 and .recommended_budget == null'
run paretest backtest -B build --confidence 75%
expect '^PARETEST_BUDGET=[0-9.]+% is the smallest'
run_failing paretest backtest -B build --confidence 95
expect 'not a confidence'

run paretest faults -B build merge 1 3
run paretest faults -B build dismiss 2 --note 'on purpose'
run paretest faults -B build confirm Net.Retries
expect_faults '[[1, "open", "unit:Cart.Adds", "unit:Cart.Sums"], [2, "dismissed", "unit:Tax.Adds"],
                [4, "fixed", "unit:Net.Retries"]]'
run_json paretest export -B build --json
expect_json '[.tests[] | select(.faults | length > 0) | .name] | sort ==
             ["unit:Cart.Adds", "unit:Cart.Sums", "unit:Net.Retries"]'
run_failing paretest faults -B build dismiss 1 99
expect 'there is no fault 99'
PARETEST_DB=src/.paretest/history.db run paretest faults show 3
expect '^fault 1 +open'

cp src/.paretest/history.db other.db
for command in export report; do
  for file in src/.paretest/history.db other.db; do
    run_failing paretest "$command" -B build --output "$file"
    expect 'is a history or another database'
  done
done
run cmp src/.paretest/history.db other.db

run paretest export -B build --lcov --output tests.info
expect '^TN:unit_Cart_Adds$' tests.info
run genhtml --show-details --output-directory coverage tests.info
expect_no 'WARNING|ERROR'
expect '\(4 of 5 lines\)'

# One edit that a macro compiles into two functions is one fault.
write tax.cpp <<'EOF'
#define TAX(name) int name(int price) { return price / 10; }
TAX(tax) TAX(duty)
EOF
replace shop_test.cpp 'EXPECT_EQ(tax(19), 1);' 'int duty(int); EXPECT_EQ(duty(19), 1);'
build
run_ctest -R Tax
replace tax.cpp '/ 10' '/ 2'
build
run_ctest_failing -R Tax
expect 'new fault 5: 2 tests'
