#!/usr/bin/env bash
# A plan is made of exactly the tests that ctest has, which its custom file and its -C both decide.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'END'
add_test(NAME ignored COMMAND false)
add_test(NAME in_debug COMMAND true CONFIGURATIONS Debug)
add_test(NAME nightly COMMAND true CONFIGURATIONS Nightly)
add_test(NAME passes COMMAND true)
add_test(NAME breaks COMMAND sh -c "[ -z \"$BROKEN\" ]")
configure_file(custom.cmake CTestCustom.cmake COPYONLY)
END
write custom.cmake <<'END'
message("A word from the project")
set(CTEST_CUSTOM_TESTS_IGNORE ignored)
set(CTEST_CUSTOM_PRE_TEST "mktemp prepared.XXXXXX")
END
configure -DCMAKE_BUILD_TYPE=Debug
run_ctest

BROKEN=1 PARETEST_BUDGET=affected run_ctest_failing
expect 'ran 2 of 2 tests'
BROKEN=1 run_ctest_failing --rerun-failed
expect_ran breaks

BROKEN=1 PARETEST_BUDGET=affected run_ctest_failing -C Nightly
expect 'ran 3 of 3 tests'
BROKEN=1 run_ctest_failing -C Nightly --rerun-failed
expect_ran breaks

# The project's own hook ran once for each ctest, and not for Paretest's listings.
expect_equal "$(find . -name 'prepared.*' | wc -l)" 5
