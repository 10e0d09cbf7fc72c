#!/usr/bin/env bash
# Fixtures, prerequisites, WILL_FAIL, timeouts and awkward names keep their meaning.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
macro(add_case name letters)
  add_test(NAME "${name}" COMMAND unit "--gtest_filter=${letters}")
endmacro()
add_case(open Shop.A)
add_case(close Shop.B)
add_case(user Shop.C)
set_tests_properties(open PROPERTIES FIXTURES_SETUP till)
set_tests_properties(close PROPERTIES FIXTURES_CLEANUP till)
set_tests_properties(user PROPERTIES FIXTURES_REQUIRED till)
add_case(doomed Shop.D:Shop.E)
set_tests_properties(doomed PROPERTIES WILL_FAIL TRUE ENVIRONMENT FAIL=E)
add_test(NAME [=[odd; "name" [x ${y} \z]=] COMMAND unit --gtest_filter=Shop.F "" "a;b" [[${c}]])
END
configure
build
run_ctest
expect_equal "$(sql 'SELECT count(*) FROM failure')" 0
cases_run >/dev/null

touch_price c
PARETEST_BUDGET=affected run_ctest
expect_equal "$(tests_run | xargs)" 'open user close'

# What a fixture sets up is in no recording of its users.
touch_price a
PARETEST_BUDGET=affected run_ctest
expect_ran open user close

cases_run >/dev/null
touch_price d
PARETEST_BUDGET=affected run_ctest
expect_equal "$(cases_run)" DE

touch_price f
PARETEST_BUDGET=affected run_ctest -V
expect_equal "$(cases_run)" F
expect 'Shop.F" "" "a;b" "\$\{c\}"$'

last_failures() {
  sql "SELECT group_concat(name || '=' || outcome, ' ') FROM failure JOIN test ON test.id = test_id
       WHERE run_id = (SELECT max(id) FROM run)"
}
FAIL=A run_ctest_failing
expect_equal "$(last_failures)" 'unit:Shop.A=failed unit:Shop.C=not_run'
CRASH=F run_ctest_failing
expect_equal "$(last_failures)" unit:Shop.F=crashed
HANG=D run_ctest_failing -R doomed --timeout 1
expect_equal "$(last_failures)" unit:Shop.D=timed_out
