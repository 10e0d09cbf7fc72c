#!/usr/bin/env bash
# After random edits to random functions, every case that behaves differently is affected.
# For a longer run, set EDITS, SEED and SETTINGS, which is a list of COMPILER:FLAG,FLAG...
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_library(product STATIC product.cpp)
target_compile_options(product PRIVATE ${FLAGS} -w)
add_executable(unit unit.cpp)
target_link_libraries(unit product GTest::gtest_main)
add_test(NAME unit COMMAND unit)
END
write trail.h <<'END'
struct Trail { unsigned hash; };
struct Error0 {};
struct Error1 {};
struct Error2 : Error0 {};
void note(Trail&, int), risk(Trail&, int x, int), text(Trail&, const char*);
void safely(Trail&, int) noexcept;
__attribute__((cold)) void rarely(Trail&, int);
int last(Trail&, int);
struct Guard { Trail& trail; int number; ~Guard() { safely(trail, number + 20); } };
using Function = int(Trail&, int);
extern Function* const functions[];
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
#include "trail.h"
void note(Trail& trail, int number) { trail.hash = trail.hash * 31 + number + 1; }
void risk(Trail& trail, int x, int number) {
  note(trail, number + 10);
  if (x == number) throw Error0();
  if (x == number + 8) throw Error1();
  if (x == number + 16) throw Error2();
}
void text(Trail& trail, const char* text) { note(trail, *text); }
void safely(Trail& trail, int number) noexcept { note(trail, number + 60); }
void rarely(Trail& trail, int number) { note(trail, number + 90); }
int last(Trail& trail, int sum) { note(trail, sum); return sum; }
struct Calls : testing::TestWithParam<int> {};
TEST_P(Calls, Leave) {
  Trail trail{};
  try { functions[GetParam() / 32](trail, GetParam() % 32); }
  catch (Error2&) { note(trail, 2); } catch (Error0&) { note(trail, 0); } catch (Error1&) {}
  printf("= Calls.Leave/%d %u\n", GetParam(), trail.hash);
}
INSTANTIATE_TEST_SUITE_P(, Calls, testing::Range(0, 40 * 32));
END

write_functions() {
  python3 "$checkout/tests/tools/random_functions.py" 40 "${SEED:-1}" "$1" >src/product.cpp
}

trails() {
  build/unit | grep '^= ' | sort
}

for setting in ${SETTINGS:-g++:-O0 g++:-O2 clang++:-O0 clang++:-O2}; do
  write_functions 0
  flags=${setting#*:}
  SCENARIO_CXX=${setting%%:*} record "-DFLAGS=${flags//,/;}"
  trails >before
  for ((edit = 1; edit <= ${EDITS:-1}; ++edit)); do
    write_functions $edit
    affected_tests >affected
    trails | comm -13 before - | cut -d' ' -f2 | sort >different
    echo "$setting: $(wc -l <different) behave differently, $(wc -l <affected) are affected"
    expect_equal "$(comm -23 different affected)" ""
    (($(wc -l <different) > 100)) || fail "the edits altered too little to show anything"
    [[ $flags != -O0 ]] || (($(wc -l <affected) < 1000)) || fail "whole functions were compared"
  done
done
