#!/usr/bin/env bash
# A plan keeps 10,000 of 20,000 CTest tests, which no regular expression or argument could name.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'END'
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_SOURCE_DIR}/tests.cmake")
END
seq -f 'add_test(Suite.Case%g false)' 20000 | write tests.cmake
configure
PARETEST_SHARD=1/2 run_ctest_failing --stop-on-failure
expect '^ +1/10000 Test'
expect 'the others run 10000 tests'
