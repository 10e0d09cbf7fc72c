#!/usr/bin/env bash
# The manifest describes the build, and what the project declares.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'END'
add_library(cart cart.cpp)
add_executable(unit test.cpp)
target_link_libraries(unit cart GTest::gtest_main)
gtest_discover_tests(unit)
END
write cart.cpp <<<'int total() { return 3; }'
write test.cpp <<'END'
#include <gtest/gtest.h>
int total();
TEST(Cart, Adds) { EXPECT_EQ(total(), 3); }
END
configure
expect $'^target\tunit\t.*/build/unit\t1\t' build/paretest/build-.txt
build
run_ctest
expect_ran Cart.Adds
