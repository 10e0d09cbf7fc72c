#!/usr/bin/env bash
# Changes that break tests, although no test executes or reads what changed.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_executable(unit extra.cpp unit.cpp)
target_link_libraries(unit GTest::gtest)
target_compile_definitions(unit PRIVATE SOURCE="${CMAKE_SOURCE_DIR}")
add_test(NAME whole COMMAND unit --gtest_filter=Cart.*:Parser.*)
foreach(name Cart.Adds Files.Mode Files.Output)
  add_test(NAME ${name} COMMAND unit --gtest_filter=${name})
endforeach()
set_tests_properties(Cart.Adds PROPERTIES REQUIRED_FILES "${CMAKE_SOURCE_DIR}/needed.txt")
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>
namespace {
struct Cart : testing::Test {};
TEST_F(Cart, Adds) { SUCCEED(); }
TEST(Parser, Empty) { SUCCEED(); }
TEST(Files, Mode) { EXPECT_EQ(access(SOURCE "/tool.sh", X_OK), 0); }
TEST(Files, Output) {
  EXPECT_NE(fopen(SOURCE "/out/x.txt", "w"), nullptr);
  unlink(SOURCE "/out/x.txt");
}
}
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (mkdir("lock", 0700) != 0) return 1;
  const int result = RUN_ALL_TESTS();
  rmdir("lock");
  return result;
}
END
for file in extra.cpp needed.txt tool.sh out/.keep; do write $file </dev/null; done
chmod +x src/tool.sh
record

# expect_red NAME: that CTest test fails when only what is affected runs.
expect_red() {
  cp history.db throwaway.db
  PARETEST_DB=$scratch/throwaway.db PARETEST_BUDGET=affected run_ctest_failing -R "$1"
  expect "- $1 \\("
}

# Asking a changed program for its cases lets main clean up.
write extra.cpp <<<'int unused() { return 1; }'
expect_affected
[[ ! -e build/lock ]] || fail "main did not clean up"

rm -r src/needed.txt src/out
chmod -x src/tool.sh
for name in Cart.Adds Files.Mode Files.Output; do expect_red $name; done
touch src/needed.txt

write extra.cpp <<'END'
#include <gtest/gtest.h>
namespace { TEST(Parser, Empty) { FAIL() << "a namesake"; } }
END
build
expect_red whole

# GoogleTest fails the old case of a suite whose new first case has another fixture.
replace extra.cpp 'TEST(Parser, Empty) { FAIL()' 'TEST(Cart, Fresh) { SUCCEED()'
build
expect_red Cart.Adds

write extra.cpp <<'END'
struct Buffer { int* p = new int; ~Buffer() { delete p; } };
Buffer one;
Buffer freed_twice = one;
END
build
expect_red Cart.Adds
