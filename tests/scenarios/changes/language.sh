#!/usr/bin/env bash
# What the compilers and their library make of recent C++ neither hides a change nor invents one.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_executable(unit unit.cpp streams.cpp texts.cpp lambdas.cpp)
target_link_libraries(unit GTest::gtest_main)
gtest_discover_tests(unit)
END
write streams.cpp <<'END'
#include <iostream>
bool greet() { return bool(std::cout << "a constant right below the header's assembly"); }
END
write texts.cpp <<'END'
int first(const char* text) { return *text; }
const char* options() { return "lambda=0.5 threads=auto:4"; }
int letter = first("привет мир привет мир");
END
write lambdas.cpp <<'END'
#include <memory>
struct Part { Part() {} ~Part() {} };
// Above.
int through_lambda() {
  static Part parts[2];
  int number = 1;
  auto keep = [](auto*) {};
  return *std::unique_ptr<int, decltype(keep)>(&number, keep);
}
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
#include <atomic>
bool greet();
int through_lambda();
extern int letter;
const std::string title = "a text that is long enough for the heap";
std::atomic<int> count{0};
TEST(Uses, Stream) { EXPECT_TRUE(greet()); }
int before = count.fetch_add(7171);
TEST(Uses, Count) { EXPECT_TRUE(count == 7171); }
TEST(Uses, Letter) { EXPECT_TRUE(letter == '\xd0'); }
const char* options();
TEST(Uses, Options) { EXPECT_TRUE(options()[24] == '4'); }
TEST(Uses, Lambda) { EXPECT_TRUE(through_lambda() == 1); }
TEST(Uses, Title) { EXPECT_TRUE(title[0] == 'a'); }
END

for SCENARIO_CXX in g++ clang++; do
  record
  echo '// A comment.' >>src/streams.cpp
  echo 'int other = first("z");' >>src/texts.cpp
  # clang tells the destructors of static arrays apart only by their order.
  array=$([[ $SCENARIO_CXX == clang++ ]] || echo 'static Part parts[2];')
  replace lambdas.cpp '// Above.' "int above() { $array return [](auto x) { return x; }(1); }"$'\n'
  # g++ initialises all the globals of a file in one function.
  expect_equal "$(affected_tests | sed /Letter/d)" ''
  undo

  replace texts.cpp '"привет' '"hi'
  replace texts.cpp auto:4 auto:8
  expect_broken Uses.{Letter,Options}
  undo

  # The argument of an inlined function has no line of its own.
  replace unit.cpp 'add(7171)' 'add(7172)'
  build
  expect_caught Uses.Count
  undo

  # Without the inlined call, a new case leaves the file's globals as they were.
  replace unit.cpp 'count.fetch_add(7171)' '0'
  replace unit.cpp 'count{0}' 'count{7171}'
  record
  echo 'TEST(Uses, Nothing) { EXPECT_TRUE(title.size() > 0); }' >>src/unit.cpp
  expect_affected Uses.Nothing
  undo
  replace unit.cpp 'before = 0' 'before = count.fetch_add(7171)'
  replace unit.cpp 'count{7171}' 'count{0}'
done

# A module's initialiser is called by each file that imports it.
SCENARIO_CXX=g++
write_project <<'END'
set(CMAKE_CXX_STANDARD 23)
add_executable(unit unit.cpp)
set_property(TARGET unit PROPERTY CXX_COMPILER_LAUNCHER "")
target_sources(unit PRIVATE FILE_SET CXX_MODULES FILES limits.cppm)
target_link_libraries(unit GTest::gtest_main)
gtest_discover_tests(unit)
END
write limits.cppm <<'END'
export module limits;
int two() { return 2; }
export const int limit = two();
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
import limits;
TEST(Module, Limit) { EXPECT_TRUE(limit == 2); }
TEST(Module, Apart) { EXPECT_TRUE(getpid() > 0); }
END
record
echo 'TEST(Module, New) { EXPECT_TRUE(getpid() > 1); }' >>src/unit.cpp
expect_affected Module.New
replace limits.cppm 'return 2' 'return 3'
expect_affected_at_least Module.Limit
expect_caught Module.Limit
