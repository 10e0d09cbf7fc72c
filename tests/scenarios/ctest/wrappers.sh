#!/usr/bin/env bash
# Scripts and commands always count as affected, and a wrapper's cases fit a budget one by one.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
add_test(NAME wrapped COMMAND sh "${CMAKE_SOURCE_DIR}/wrap.sh" $<TARGET_FILE:unit>)
add_test(NAME lint COMMAND "${CMAKE_COMMAND}" -E true)
END
write wrap.sh <<<'"$@"'
configure
build
run_ctest
expect 'recorded 7 tests'
cases_run >/dev/null

PARETEST_BUDGET=affected run_ctest
expect_ran wrapped lint
cases_run >/dev/null

touch_price d
run_budget 25%
expect_equal "$(cases_run)" D
expect 'affected tests that did not fit'

echo '# edited' >>src/wrap.sh
run paretest explain -B build Shop.A
expect 'has a changed command, script or CTest property'
