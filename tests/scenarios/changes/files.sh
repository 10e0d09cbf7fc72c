#!/usr/bin/env bash
# Data files and helper programs select the tests that used them. What cannot be known is affected.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_library(arithmetic SHARED arithmetic.cpp)
add_executable(helper helper.cpp)
target_link_libraries(helper arithmetic)
add_executable(reader reader.cpp)
add_executable(unit unit.cpp)
target_compile_definitions(unit PRIVATE SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit GTest::gtest_main)
gtest_discover_tests(unit TEST_FILTER -Unknown.*)
gtest_discover_tests(unit TEST_FILTER Unknown.* PROPERTIES DEPENDS make)
configure_file(input.txt Testing/copy.txt COPYONLY)
configure_file(input.txt copy.txt COPYONLY)
add_test(NAME make COMMAND sh -c "echo 1 >kept.txt; echo 1 >passing.txt")
add_test(NAME clean COMMAND rm passing.txt)
set_tests_properties(clean PROPERTIES DEPENDS Unknown.Passing)
END
write arithmetic.cpp <<<'int less_one(int x) { return x - 1; }'
write helper.cpp <<'END'
#include <stdio.h>
int less_one(int);
int main() { return less_one(getchar() - '0'); }
END
write reader.cpp <<'END'
#include <stdio.h>
int main(int, char** argv) { return fopen(argv[1], "r") == nullptr; }
END
for file in data/café.txt listed/a.txt input.txt; do write "$file" <<<1; done
write unit.cpp <<'END'
#include <dirent.h>
#include <gtest/gtest.h>
#include <fstream>
static int number_in(const std::string& path) {
  int number = 0;
  std::ifstream(path) >> number;
  return number;
}
TEST(File, Reads) { EXPECT_TRUE(number_in(SOURCE "/listed/../data/café.txt") == 1); }
TEST(File, Probes) { EXPECT_TRUE(access(SOURCE "/override.txt", F_OK) != 0); }
TEST(File, Lists) {
  int entries = 0;
  DIR* folder = opendir(SOURCE "/listed");
  while (readdir(folder)) ++entries;
  closedir(folder);
  EXPECT_TRUE(entries == 3);
}
TEST(File, Scratch) {
  char folder[] = "scratch.XXXXXX";
  const std::string file = mkdtemp(folder) + std::string("/file");
  EXPECT_TRUE(access(".", F_OK) == 0 && number_in(file) == 0);
  std::ofstream(file) << 5;
  EXPECT_TRUE(number_in(file) == 5);
  EXPECT_TRUE(remove(file.c_str()) == 0 && remove(folder) == 0);
}
TEST(File, InTesting) { EXPECT_TRUE(number_in("Testing/copy.txt") == 1); }
TEST(File, Rewrites) {
  const int number = number_in("copy.txt");
  std::ofstream("copy.txt") << number << '\n';
  EXPECT_TRUE(number == 1);
}
TEST(File, Skips) {
  if (number_in(SOURCE "/enabled.txt") == 0) GTEST_SKIP();
  FAIL();
}
TEST(Helper, Runs) { EXPECT_TRUE(system("./helper <'" SOURCE "/input.txt' >/dev/null 2>&1") == 0); }
TEST(Unknown, Kept) { EXPECT_TRUE(access("kept.txt", F_OK) != 0 || number_in("kept.txt") == 1); }
TEST(Unknown, Passing) { EXPECT_TRUE(number_in("passing.txt") < 2); }
TEST(Unknown, Reader) { EXPECT_TRUE(system("./reader unit") == 0); }
TEST(Unknown, Shell) { EXPECT_TRUE(system("true && true") == 0); }
END

record
unknown=(Unknown.{Kept,Passing,Reader,Shell} File.Skips make clean)
expect_affected "${unknown[@]}"
expect_reason Unknown.Kept 'kept.txt, which something else altered during the run'
expect_reason Unknown.Reader 'reader, which may use other files through fopen'

# A newer time stamp, or other content in a folder that is only listed, is no change.
touch src/data/café.txt
write listed/a.txt <<<2
expect_affected "${unknown[@]}"

write data/café.txt <<<2
write override.txt <<<1
write listed/b.txt <<<1
write enabled.txt <<<1
replace arithmetic.cpp '- 1' '- 2'
expect_affected "${unknown[@]}" File.{Reads,Probes,Lists} Helper.Runs
expect_reason File.Reads 'reads data/café.txt, which changed'
expect_reason File.Probes 'looks for override.txt, which has appeared'
expect_reason Helper.Runs 'runs <build>/helper, which changed'
expect_caught File.{Reads,Probes,Lists,Skips} Helper.Runs
undo

rm src/data/café.txt
write input.txt <<<2
expect_affected "${unknown[@]}" File.{Reads,InTesting,Rewrites} Helper.Runs
expect_reason File.Reads 'which is gone'
