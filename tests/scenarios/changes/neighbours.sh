#!/usr/bin/env bash
# Cases of one process that depend on one another get the verdicts of a full run.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_library(pool pool.cpp)
add_executable(unit unit.cpp)
target_link_libraries(unit pool GTest::gtest_main)
target_link_options(unit PRIVATE -fsanitize=leak)
add_test(NAME all COMMAND unit)
END
write pool.cpp <<'END'
struct Pool { int items[4]; int size; } lent, cache;
void borrow() { ++lent.size; --lent.size; }
int on_loan() { return lent.size; }
void fill() { cache.items[cache.size++] = 7; }
int fresh_size() { cache.size = 0; return cache.size; }
int buffer() { int* p = new int[9]; delete[] p; return 1; }
int price() { return 2; }
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
void borrow(), fill();
int on_loan(), fresh_size(), buffer(), price();
TEST(Pool, Borrows) { borrow(); }
TEST(Pool, IsIdle) { EXPECT_EQ(on_loan(), 0); }
TEST(Cache, Fills) { fill(); }
TEST(Cache, Resets) { EXPECT_EQ(fresh_size(), 0); }
TEST(Apart, Buffer) { EXPECT_EQ(buffer(), 1); }
TEST(Apart, Price) { EXPECT_EQ(price(), 2); }
END
record

# The changed case fails only after an unchanged one.
replace pool.cpp 'cache.size = 0; ' ''
expect_broken Cache.Resets
expect_json '.order | sort == ["unit:Cache.Fills", "unit:Cache.Resets"]' plan.json
undo

# A run of one case alone does not make it forget what it shares.
build
GTEST_FILTER=Pool.IsIdle run_ctest
replace pool.cpp ' --lent.size;' ''
expect_affected Pool.Borrows Pool.IsIdle
expect_caught Pool.IsIdle
undo

# A failing case hides another's leak until it is mended.
replace pool.cpp 'delete[] p;' 'for (int i = 0; i < 9; ++i) p = new int[9];'
replace pool.cpp 'return 2;' 'return 3;'
build
PARETEST_BUDGET=affected run_ctest_failing
replace pool.cpp 'return 3;' 'return 2;'
build
PARETEST_BUDGET=affected run_ctest_failing --verbose
expect LeakSanitizer
