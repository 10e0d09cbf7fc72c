#!/usr/bin/env bash
# No failure is forgotten, whatever the cases of its program said.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<<'add_test(NAME all COMMAND unit)'
configure
build
run_ctest
cases_run >/dev/null

# The process fails after every case has passed.
EXIT=B run_ctest_failing
cases_run >/dev/null
PARETEST_BUDGET=affected run_ctest
expect 'ran 6 of 6 tests'

# A crash leaves later cases not run, so they stay affected.
touch_price a c f
CRASH=C run_ctest_failing
cases_run >/dev/null
PARETEST_BUDGET=affected run_ctest
[[ $(cases_run) == C*F* ]] || fail "the crashed case did not go first, or the one after it never ran"

# A skip is no pass, and erases no coverage.
touch_price d
SKIP=D run_ctest
cases_run >/dev/null
PARETEST_BUDGET=affected run_ctest
expect_equal "$(cases_run)" D

# A program that is missing fails the run, though its tests are unaffected.
mv build/unit build/unit.away
PARETEST_BUDGET=affected run_ctest_failing
expect 'Not Run'
mv build/unit.away build/unit

# A killed run's finished cases are recovered, and the case that it was in is no failure.
touch_price a b c
STOP=C run_failing setsid --wait ctest --test-dir build
PARETEST_BUDGET=affected run_ctest
expect 'recovered 3 tests'
expect_equal "$(sql "SELECT outcome FROM failure JOIN run ON run.id = run_id
                     WHERE kind = 'interrupted'")" interrupted
expect_equal "$(ls build/paretest/runs)" ''

# Beside a failure, a leak fails nothing more. Its test runs again, even on a first recording.
write unit.cpp <<'END'
#include <gtest/gtest.h>
TEST(Shop, Leaks) { EXPECT_NE(strdup("lost"), nullptr); }
TEST(Shop, Fails) { EXPECT_EQ(getenv("FAIL"), nullptr); }
END
configure -DCMAKE_CXX_FLAGS=-fsanitize=address
build
FAIL=1 run_ctest_failing
run paretest explain -B build unit:Shop.Leaks
expect "may be the cause of its program's last failure"
PARETEST_BUDGET=affected run_ctest_failing
