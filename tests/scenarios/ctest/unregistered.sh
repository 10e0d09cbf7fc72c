#!/usr/bin/env bash
# doctor names the test programs that ctest does not run, and an included file can register them.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart </dev/null
replace CMakeLists.txt 'enable_testing()' ''
replace CMakeLists.txt 'gtest_discover_tests(unit)' ''
configure
build
run paretest doctor -B build
expect 'no CTest test names unit'

for command in 'env $<TARGET_FILE:unit>' unit; do
  write adopt.cmake <<END
find_package(Paretest REQUIRED)
include(Paretest)
enable_testing()
add_test(NAME all COMMAND $command)
END
  configure_plain "-DCMAKE_PROJECT_INCLUDE=$PWD/src/adopt.cmake"
  run paretest doctor -B build
  expect_no 'no CTest test names'
done
run_ctest
expect_covered cart.cpp
