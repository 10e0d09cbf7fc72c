#!/usr/bin/env bash
# A test keeps its own recording whatever its name holds, and names that go stale are reported.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'END'
add_library(words words.cpp)
add_executable(unit unit.cpp values.cpp)
target_link_libraries(unit words GTest::gtest_main)
gtest_discover_tests(unit)
include(extra.cmake)
END
write extra.cmake <<'END'
add_executable(doomed doomed.c)
set_source_files_properties(doomed.c PROPERTIES LANGUAGE CXX)
add_test(NAME doomed COMMAND doomed)
END
write doomed.c <<<'int main() { return 0; }'
write words.cpp <<'END'
int semicolon() { return 1; }
int bracket() { return 2; }
int space() { return 3; }
int lengthy() { return 4; }
int check(int value) { return value > 0; }
END
write values.cpp <<'END'
#include <gtest/gtest.h>
int check(int);
struct Number : testing::TestWithParam<int> {};
TEST_P(Number, IsPositive) { EXPECT_TRUE(check(GetParam())); }
INSTANTIATE_TEST_SUITE_P(Some, Number, testing::Values(1, 2));
END
long=$(printf 'x%.0s' {1..400})
write unit.cpp <<END
#include <gtest/gtest.h>
int semicolon(), bracket(), space(), lengthy();
struct Word : testing::TestWithParam<std::string> {};
TEST_P(Word, Counts) {
  EXPECT_TRUE(GetParam()[0] == '[' ? bracket() : GetParam()[1] == ';' ? semicolon() : space());
}
INSTANTIATE_TEST_SUITE_P(Awkward, Word, testing::Values("a;b", "[x", "a b"));
struct Long : testing::TestWithParam<int> {};
TEST_P(Long, $long) { EXPECT_TRUE(lengthy()); }
INSTANTIATE_TEST_SUITE_P(Very, Long, testing::Values(0));
END

configure
build
run_ctest
expect 'recorded 7 tests'
rm -r build
configure
build

# expect_only CASE: under `affected`, the program runs this case and no other.
expect_only() {
  PARETEST_BUDGET=affected run_ctest --verbose -E doomed
  expect_equal "$(sed -En 's/^[0-9]+: \[ RUN +\] //p' output)" "$1"
}
expect_only ''
index=0
for function in semicolon bracket space; do
  replace words.cpp "$function() { return " "$function() { return 1 + "
  build
  expect_only "Awkward/Word.Counts/$((index++))"
done
replace words.cpp 'return 4' 'return 5'
build
expect_only "Very/Long.$long/0"

# A value at the front gives each old name another parameter.
replace values.cpp 'Values(1, 2)' 'Values(0, 1, 2)'
build
PARETEST_BUDGET=affected run_ctest_failing --verbose
expect 'FAILED +\] Some/Number.IsPositive/0,'
expect 'RUN +\] Some/Number.IsPositive/1$'
replace values.cpp 'Values(0, 1, 2)' 'Values(1, 2)'

# A program that is deleted is not missed, and its fault can still be read.
replace doomed.c 'return 0' 'return 1'
build
run_ctest_failing
write extra.cmake </dev/null
build
rm build/doomed
PARETEST_BUDGET=affected run_ctest
expect 'no test is affected'
run_json paretest faults -B build --json
expect_json '.faults | any(.tests == ["doomed"])'
run paretest report -B build --output report.html

# GoogleTest passes when its filter matches nothing, and a pin can outlive its test.
write extra.cmake <<'END'
add_test(NAME stale COMMAND unit --gtest_filter=Renamed.Away)
paretest_pin(Smoke.*)
END
build
PARETEST_BUDGET=affected run_ctest
expect 'warning: 1 CTest test ran no case.*: stale$'
expect 'warning: paretest_pin\(\) names "Smoke.\*", which is no test'
