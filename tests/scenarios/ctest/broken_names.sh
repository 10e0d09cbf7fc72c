#!/usr/bin/env bash
# gtest_discover_tests puts a parameter's bytes into the CTest name: line breaks, NUL and others.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart </dev/null
cat >>src/test.cpp <<'END'
struct Raw { unsigned char byte; };
void PrintTo(Raw raw, std::ostream* out) { *out << '(' << raw.byte << ", " << raw.byte << ')'; }
struct Bytes : testing::TestWithParam<Raw> {};
TEST_P(Bytes, Total) { EXPECT_EQ(total(1, 1), 1); }
INSTANTIATE_TEST_SUITE_P(Odd, Bytes, testing::Values(Raw{'\n'}, Raw{0}, Raw{1}, Raw{'\r'}));
TEST(Last, Rounds) { EXPECT_EQ(rounded(0), 0); }
END
configure -DCMAKE_BUILD_TYPE=Debug
build
run_ctest
expect 'recorded 7 tests'
PARETEST_BUDGET=affected run_ctest
expect 'ran 0 of 7 tests'

replace cart.cpp 'price * count' 'price + count'
build
PARETEST_BUDGET=affected run_ctest_failing
expect '5 tests failed out of 5'
run_ctest_failing --rerun-failed
expect '5 tests failed out of 5'
replace cart.cpp 'price + count' 'price * count'
build
PARETEST_BUDGET=affected run_ctest
expect 'fault 1 is fixed'
