#!/usr/bin/env bash
# Each kind of edit to code selects the one test that it breaks, and harmless edits select none.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
enable_language(C)
file(GLOB sources CONFIGURE_DEPENDS lib/*.cpp lib/*.c)
add_library(product STATIC ${sources})
set_source_files_properties(lib/flag.cpp PROPERTIES COMPILE_OPTIONS -fsigned-char)
add_library(dynamic SHARED dynamic.cpp)
add_executable(unit unit.cpp)
target_link_libraries(unit product dynamic GTest::gtest_main)
add_test(NAME unit COMMAND unit)
END
write lib/settings.h <<'END'
#define LIMIT 10
constexpr int answer = 42;
enum Colour { red, green };
template <typename T> T twice(T x) { return x * 2; }
inline __attribute__((always_inline)) int next(int x) { return x + 1; }
int scaled(int x, int factor = 3);
extern const int primes[];
struct Shape { virtual int sides() const; };
struct Square : Shape {};
struct Error {};
struct Other {};
int sides_of(const Shape& shape);
void raise_error();
END
write lib/uses.cpp <<'END'
#include <assert.h>
#include "settings.h"
int by_macro() { return LIMIT; }
int by_constexpr() { return answer; }
int by_enum() { return green; }
int by_template(int x) { return twice(x); }
int by_inlining(int x) { return next(x); }
int by_default(int x) { return scaled(x); }
int by_table(int i) { return primes[i]; }
int by_override() { return sides_of(Square()); }
int by_text(int i) { return "text"[i]; }
int by_catch() {
  try {
    try { raise_error(); } catch (Error&) { return 1; }
  } catch (...) { return 2; }
  return 0;
}
int twin(int x) { return x * 7 + 1; }
int other_twin(int x) { return x * 7 + 1; }
int bystander(int x) { assert(x > 0); return [x] { return x - 1; }(); }
END
write lib/definitions.cpp <<'END'
#include "settings.h"
int scaled(int x, int factor) { return x * factor; }
const int primes[] = {2, 3, 5};
int Shape::sides() const { return 0; }
int sides_of(const Shape& shape) { return shape.sides(); }
void raise_error() { throw Error(); }
END
write lib/flag.cpp <<<'int by_flag(int x) { return static_cast<char>(x); }'
write lib/plain.c <<<'int in_c(int x) { return x + 5; }'
write lib/café.cpp <<<'static int half(int x) { return x / 2; } int renamed(int x) { return half(x); }'
write dynamic.cpp <<<'int in_shared_library() { return 8; }'
write unit.cpp <<'END'
#include <gtest/gtest.h>
int by_macro(), by_constexpr(), by_enum(), by_template(int), by_inlining(int), by_default(int);
int by_table(int), by_override(), by_text(int), by_catch(), by_flag(int), in_shared_library();
int twin(int), other_twin(int), renamed(int), bystander(int);
extern "C" int in_c(int);
#define CHECK(name, condition) TEST(Code, name) { EXPECT_TRUE(condition); }
CHECK(Bystander, bystander(3) == 2)
CHECK(Doomed, bystander(1) == 0)
CHECK(Macro, by_macro() == 10)
CHECK(Constexpr, by_constexpr() == 42)
CHECK(Enum, by_enum() == 1)
CHECK(Template, by_template(4) == 8)
CHECK(Inlining, by_inlining(4) == 5)
CHECK(Default, by_default(2) == 6)
CHECK(Table, by_table(2) == 5)
CHECK(Override, by_override() == 0)
CHECK(Text, by_text(1) == 'e')
CHECK(Catch, by_catch() == 1)
CHECK(Flag, by_flag(200) < 0)
CHECK(SharedLibrary, in_shared_library() == 8)
CHECK(C, in_c(1) == 6)
CHECK(Renamed, renamed(8) == 4)
CHECK(Twin, twin(1) == 8)
CHECK(OtherTwin, other_twin(1) == 8)
END

harmless_edits() {
  expect_affected
  replace lib/settings.h '#define LIMIT' $'// A comment.\n\n#define LIMIT'
  replace lib/uses.cpp 'int by_macro()' $'int unrelated() { return [] { return "new"[1]; }(); }\nint by_macro()'
  write lib/added.cpp <<<'int also_unrelated() { return 1; }'
  replace unit.cpp 'CHECK(Doomed, bystander(1) == 0)' $'\n\nCHECK(New, bystander(2) == 1)'
  affected_tests >affected
  expect_json '[.tests[] | select(.chosen) | .name] | index("unit:Code.New")' plan.json
  expect_equal "$(grep -v Code.New affected)" ""
  undo
}

breaking_edits() {
  replace lib/settings.h 'LIMIT 10' 'LIMIT 11'
  replace lib/settings.h 'answer = 42' 'answer = 41'
  replace lib/settings.h 'red, green' 'green, red'
  replace lib/settings.h 'x * 2' 'x * 3'
  replace lib/settings.h 'x + 1' 'x + 2'
  replace lib/settings.h 'factor = 3' 'factor = 4'
  replace lib/settings.h 'Shape {};' 'Shape { int sides() const override { return 4; } };'
  replace lib/definitions.cpp '3, 5' '3, 7'
  replace lib/uses.cpp '"text"' '"tuft"'
  replace lib/uses.cpp 'catch (Error&)' 'catch (Other&)'
  replace lib/uses.cpp 'other_twin(int x) { return x * 7' 'other_twin(int x) { return x * 9'
  replace CMakeLists.txt -fsigned-char -funsigned-char
  replace dynamic.cpp 8 9
  replace lib/plain.c 5 6
  replace lib/café.cpp '/ 2' '/ 4'
  mv src/lib/café.cpp src/lib/thé.cpp
  expect_broken Code.{Macro,Constexpr,Enum,Template,Inlining,Default,Table,Override,Text,Catch} \
    Code.{Flag,SharedLibrary,C,Renamed,OtherTwin}
  expect_reason Code.Table 'executes by_table\(int\), which changed'
}

both() {
  harmless_edits
  breaking_edits
}
with_each_toolchain both
