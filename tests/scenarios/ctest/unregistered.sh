#!/usr/bin/env bash
# Configuring and doctor name the test programs that ctest does not run, and a setting or an
# included file can register them.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart </dev/null
replace CMakeLists.txt 'enable_testing()' ''
replace CMakeLists.txt 'gtest_discover_tests(unit)' ''
configure
expect 'gives ctest no tests.*-DPARETEST_REGISTER=unit"'
build
run paretest doctor -B build
expect 'no CTest test names unit'
expect 'PARETEST_REGISTER=unit"'

run_failing cmake build -DPARETEST_REGISTER=cart
expect "PARETEST_REGISTER names 'cart'"
configure -DPARETEST_REGISTER=unit
expect_no 'gives ctest no tests'
run_ctest
expect_covered cart.cpp

write adopt.cmake <<'END'
find_package(Paretest REQUIRED)
include(Paretest)
enable_testing()
add_test(NAME all COMMAND env $<TARGET_FILE:unit>)
END
configure_plain -DPARETEST_REGISTER= "-DCMAKE_PROJECT_INCLUDE=$PWD/src/adopt.cmake"
run paretest doctor -B build
expect_no 'no CTest test names'

# Only a subdirectory enables testing, so ctest works only there. Commands still see its tests.
write checks/CMakeLists.txt <<'END'
enable_testing()
add_test(NAME all COMMAND unit)
END
echo 'add_subdirectory(checks)' >>src/CMakeLists.txt
rm build/CTestTestfile.cmake
configure
expect 'run ctest in .*/build/checks'
run ctest --test-dir build/checks
run paretest doctor -B build
expect 'next: run it in .*/build/checks'
expect_no 'no CTest test names|knows none'
run_json paretest select -B build --json --budget all
expect_json '.tests | length > 1'
