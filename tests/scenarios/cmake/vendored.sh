#!/usr/bin/env bash
# GoogleTest built in the project is not instrumented, and its headers are the ones that the
# listener gets, even through a library that links it privately.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart </dev/null
write CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(Vendored CXX)
enable_testing()
include(FetchContent)
set(BUILD_GMOCK OFF)
FetchContent_Declare(googletest SOURCE_DIR "${CMAKE_SOURCE_DIR}/googletest")
FetchContent_MakeAvailable(googletest)
add_library(cart cart.cpp)
add_library(cases OBJECT test.cpp)
target_link_libraries(cases PRIVATE gtest_main)
add_executable(unit)
target_link_libraries(unit cases cart)
add_test(NAME unit COMMAND unit)

add_executable(all_in_one EXCLUDE_FROM_ALL cart.cpp googletest/googletest/src/gtest-all.cc)
END
cp -r /usr/src/googletest src/
# With another namespace, a listener that took the system's headers would not link.
sed -i '1i #define testing vendored_testing' \
  src/googletest/googletest/include/gtest/internal/gtest-port-arch.h
configure
expect 'attached to 2 test programs'
grep -A6 '^build .*all_in_one.dir/.*\.o:' build/build.ninja >rules
expect_equal "$(grep -c paretest-skip rules)" 1
build
run readelf --notes build/lib/libgtest.a build/lib/libgtest_main.a
expect_no Paretest
run readelf --notes build/libcart.a
expect Paretest
run_ctest
expect_covered cart.cpp
