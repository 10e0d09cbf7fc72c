#!/usr/bin/env bash
# Moving a test, or adding one, changes no test's fingerprint, though GoogleTest's macros hold lines.
# shellcheck source=tests/scenarios/instrument_lib.sh
source "$(dirname "$0")/../instrument_lib.sh"

write test.cpp <<'END'
#include <gmock/gmock.h>
int answer();
const std::string greeting = "hello";
// top
struct Mock { MOCK_METHOD(int, ask, ()); };
TEST(Lines, Checks) {
  SCOPED_TRACE("here");
  EXPECT_EQ(answer(), 42);
  ASSERT_TRUE(answer() > 0) << greeting;
  EXPECT_THROW(answer(), int);
  EXPECT_DEATH(answer(), "");
}
TEST(Lines, Mocks) {
  Mock mock;
  ON_CALL(mock, ask());
  EXPECT_CALL(mock, ask());
}
std::string farewell = "bye";
TEST(Lines, Reads) { EXPECT_EQ(farewell.size(), 3U); }
END
cp src/test.cpp original

list() {
  compile "$1" -g1 -O0 -fPIC -shared "$PWD/src/test.cpp" -o test.so
  "$tool" functions test.so | grep -Ev '^(_GLOBAL__|_Z41__static_init|__cxx_global)' >"$2"
}

for compiler in g++ clang++; do
  cp original src/test.cpp
  list $compiler before
  replace test.cpp '// top' $'\n\nTEST(Added, First) { EXPECT_EQ(answer(), 1); }\n'
  list $compiler after
  expect_equal "$(changed before after)" ''
  replace test.cpp 42 43
  replace test.cpp bye ciao
  list $compiler after
  expect_equal "$(changed before after)" 'Lines_Checks_Test::TestBody Lines_Reads_Test::TestBody'
done
