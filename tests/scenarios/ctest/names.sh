#!/usr/bin/env bash
# Tests are known by their GoogleTest names, whatever CTest calls them and however many there are.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'END'
add_library(words words.cpp)
add_executable(unit unit.cpp)
target_link_libraries(unit words GTest::gtest)
gtest_discover_tests(unit TEST_PREFIX "${PREFIX}")
if(MANY)
  add_test(NAME many COMMAND unit many)
endif()
END
write words.cpp <<'END'
int odd() { return 1; }
int even() { return 2; }
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
int odd();
int even();

struct Word : testing::TestWithParam<const char*> {};
TEST_P(Word, Counts) { EXPECT_GT(GetParam()[0] == '[' ? odd() : even(), 0); }
INSTANTIATE_TEST_SUITE_P(Awkward, Word, testing::Values("a;b", "[x", "a b"));

template <int (*function)()>
struct Call : testing::Test {
  void TestBody() override { EXPECT_GT(function(), 0); }
};

template <int (*function)()>
void register_many(const char* suite) {
  for (int number = 0; number < 10000; ++number) {
    testing::RegisterTest(suite, std::to_string(number).c_str(), nullptr, nullptr, "", 0,
                          [] { return new Call<function>; });
  }
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1) {
    register_many<odd>("Odd");
    register_many<even>("Even");
  }
  return RUN_ALL_TESTS();
}
END
configure -DMANY=ON -DCMAKE_BUILD_TYPE=Debug
build
run_ctest
expect 'recorded 20006 tests'

# The CTest names hold addresses, which differ after each link, and now get a prefix too.
replace words.cpp 'return 1' 'return 3'
configure -DPREFIX=renamed.
build
PARETEST_BUDGET=affected run_ctest
expect 'ran 10002 of 20006 tests'
expect 'Passed'
expect 'tests failed out of 2$|tests passed out of 2$'

# A CTest test that is gone is not missed, and its results stay.
configure -DMANY=OFF
build
PARETEST_BUDGET=affected run_ctest
expect 'ran 0 of 3 tests'
expect_equal "$(sqlite3 src/.paretest/history.db 'SELECT count(*) FROM test')" 20003
