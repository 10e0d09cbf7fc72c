#!/usr/bin/env bash
# Sanitizers find nothing wrong with the recorder, still find the program's faults, and do not hide
# its threads or inputs. g++ loads their runtime as a library; clang links it into the executable.

# shellcheck source=tests/scenarios/recorder_lib.sh
source "$(dirname "$0")/../recorder_lib.sh"

write test.cpp <<'END'
#include <fcntl.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include "hit.h"

void* work(void*) {
  static FILE* shared = fopen("src/hit.h", "r");
  close(open("src/test.cpp", O_RDONLY));
  for (int i = 0; i < 100000; ++i) HIT(1);
  return shared;
}
TEST(Clean, Threads) {
  pthread_t threads[4];
  for (pthread_t& thread : threads) pthread_create(&thread, nullptr, work, nullptr);
  for (pthread_t& thread : threads) pthread_join(thread, nullptr);
}
TEST(Clean, Dies) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH({ HIT(2); abort(); }, "");
}
TEST(Clean, Runs) { EXPECT_EQ(system("true"), 0); }

TEST(Faulty, UsesFreedMemory) {
  HIT(3);
  int* volatile freed = new int;
  delete freed;
  EXPECT_NE(*freed, 12345);
}
END

for SCENARIO_CXX in g++ clang++; do
  for sanitizer in address,undefined thread; do
    compile_plugin -fsanitize=$sanitizer
    cxx -fsanitize=$sanitizer -c src/test.cpp -o test.o
    link_test test test.o counters.o -fsanitize=$sanitizer
    # These versions of ThreadSanitizer cannot start under wide address randomisation.
    record 0 setarch -R ./test --gtest_filter='Clean.*'
    expect_complete
    expect_trace '(case("Clean.Threads") | .counts == {"1": 400000} and
        (.reads + .statics.reads | sort) == [here("src/hit.h", "src/test.cpp")]) and
      case("Clean.Dies").counts == {"2": 1} and case("Clean.Runs").commands[0][3] == "true"'

    ASAN_OPTIONS=exitcode=66:symbolize=0 TSAN_OPTIONS=symbolize=0 \
      record 66 setarch -R ./test --gtest_filter='Faulty.*'
    expect heap-use-after-free
    expect_trace '.cases[0].counts == {"3": 1}'
  done
done
