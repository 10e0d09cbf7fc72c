#!/usr/bin/env bash
# Counts are exact and booked to the right stretch: through threads, forks, death tests, statics
# and crashes, however the program is linked.

# shellcheck source=tests/scenarios/recorder_lib.sh
source "$(dirname "$0")/../recorder_lib.sh"

write test.cpp <<'END'
#include <gtest/gtest.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "hit.h"

struct Global {
  Global() { HIT(1); }
  ~Global() { HIT(2); }
} global;
struct Setting : testing::Environment {
  void SetUp() override { HIT(3); }
  void TearDown() override { HIT(4); }
};
auto* setting = testing::AddGlobalTestEnvironment(new Setting);

struct Plain : testing::Test {
  static void SetUpTestSuite() { HIT(5); }
  static void TearDownTestSuite() { HIT(6); }
};
TEST_F(Plain, First) { HIT(10); HIT(10); HIT(2047); }
TEST_F(Plain, Second) { HIT(10); HIT(0); }
TEST_F(Plain, Nothing) {}

extern char hits[];
TEST(Slow, Evicted) {
  HIT(1500);
  msync(hits, 4 * 4096, MS_SYNC);
  madvise(hits, 4 * 4096, MADV_PAGEOUT);
  usleep(60000);
}

pthread_barrier_t barrier;
void run_threads(int count, void* (*work)(void*)) {
  pthread_t threads[100];
  pthread_barrier_init(&barrier, nullptr, count);
  for (int i = 0; i < count; ++i) ASSERT_EQ(pthread_create(&threads[i], nullptr, work, &i), 0);
  for (int i = 0; i < count; ++i) pthread_join(threads[i], nullptr);
}
TEST(Threads, Contend) {
  run_threads(4, [](void*) -> void* {
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < 2000000; ++i) HIT(20);
    pthread_exit(nullptr);
  });
}
TEST(Threads, OutnumberLanes) {
  run_threads(100, [](void*) -> void* { pthread_barrier_wait(&barrier); HIT(21); return nullptr; });
}
struct Local { ~Local() { HIT(22); } };
TEST(Threads, ComeAndGo) {
  for (int i = 0; i < 200; ++i) {
    run_threads(1, [](void*) -> void* { thread_local Local local; return &local; });
  }
}

template <class Work>
void in_child(Work work) {
  if (fork() == 0) work();
  wait(nullptr);
}
TEST(Forks, Exit) { in_child([] { HIT(30); _exit(0); }); }
TEST(Forks, Killed) { in_child([] { HIT(31); raise(SIGKILL); }); }
TEST(Forks, Threads) {
  in_child([] { run_threads(2, [](void*) -> void* { HIT(32); return nullptr; }); _exit(0); });
}

void die() { HIT(40); abort(); }
TEST(Dies, Fast) { EXPECT_DEATH(die(), ""); }
TEST(Dies, Afresh) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(die(), "");
  EXPECT_DEATH(die(), "");
}

int inner() { static int value = [] { HIT(50); return rand(); }(); return value; }
int outer() { static int value = [] { inner(); HIT(51); return rand(); }(); HIT(52); return value; }
int refuse() { HIT(53); throw 1; }
TEST(Statics, First) { outer(); }
TEST(Statics, Second) { outer(); }
TEST(Statics, Throws) {
  EXPECT_ANY_THROW({ static int value = refuse(); (void)value; });
  HIT(54);
}
TEST(Statics, StartThread) {
  static int pool = (run_threads(1, [](void*) -> void* { HIT(55); return nullptr; }), 0);
  (void)pool;
}

struct Early {
  Early() {
    if (getenv("EARLY") == nullptr) return;
    outer();
    HIT(70);
    static int once = (run_threads(1, [](void*) -> void* { HIT(71); return nullptr; }), 0);
    in_child([] { HIT(72); _exit(once); });
    // The cases run in a child of the process that ctest started.
    if (fork() != 0) _exit(wait(nullptr) < 0);
  }
} early;

TEST(DISABLED_Kill, Before) { HIT(60); }
TEST(DISABLED_Kill, Here) {
  HIT(61);
  outer();
  run_threads(1, [](void*) -> void* { HIT(62); return nullptr; });
  ADD_FAILURE() << "last words";
  raise(SIGKILL);
}
TEST(DISABLED_Kill, After) {}
TEST(DISABLED_Exit, Here) { HIT(63); exit(3); }
TEST(DISABLED_Exit, AtOnce) { HIT(63); _exit(3); }
TEST(DISABLED_Exit, Quickly) { at_quick_exit([] { HIT(63); }); quick_exit(3); }
END

expect_counts() {
  expect_trace '.finished and (.cases | length) == 16 and
    .startup.counts == {"1": 1, "2": 1, "3": 1, "4": 1} and .suites[0].counts == {"5": 1, "6": 1} and
    case("Plain.First").counts == {"10": 2, "2047": 1} and
    case("Plain.Second").counts == {"0": 1, "10": 1} and case("Plain.Nothing").counts == {} and
    case("Slow.Evicted").counts == {"1500": 1} and
    case("Threads.Contend").counts["20"] > 0 and case("Threads.OutnumberLanes").counts["21"] > 30 and
    case("Threads.ComeAndGo").counts == {"22": 200} and
    case("Forks.Exit").counts == {"30": 1} and case("Forks.Killed").counts == {"31": 1} and
    case("Forks.Threads").counts["32"] > 0 and case("Dies.Fast").counts == {"40": 1}'
  expect_equal "$(find run -name '*.counters')" ""
}

expect_everything() {
  expect_counts
  expect_complete
  expect_trace 'case("Threads.Contend").counts == {"20": 8000000} and
    (case("Dies.Afresh") | .counts == {"1": 2, "3": 2, "40": 2} and .commands == [])'
  expect_trace '.statics_booked and
    (case("Statics.First") | .counts == {"52": 1} and .statics.counts == {"50": 1, "51": 1}) and
    (case("Statics.Second") | .counts == {"52": 1} and .statics.counts == {}) and
    (case("Statics.Throws") | .counts == {"54": 1} and .statics.counts == {"53": 1}) and
    case("Statics.StartThread").counts == {"55": 1}'
}

build_test
record 0 ./test
expect_everything
expect_trace ".modules[0] == {path: here(\"test\"), instrumented: true,
  modified_ns: $(stat -c %.9Y test | tr -d .)} and (.modules[1:] | all(.instrumented | not))"

# A killed process leaves its counters behind, and its last case unfinished.
record 137 ./test --gtest_also_run_disabled_tests --gtest_filter='*Kill.*'
expect_complete
expect_trace '(.finished | not) and (.inventory | length) == 3 and
  [.cases[].end] == ["passed", "unfinished"] and .cases[0].counts == {"60": 1} and
  (.cases[1] | .counts == {"52": 1, "61": 1, "62": 1} and .statics.counts == {"50": 1, "51": 1} and
    (.message | test("last words")))'
rm run/*.counters
spool_tool print run >traces
expect_trace '.startup.unknown != ""'

for way in Here AtOnce Quickly; do
  record 3 ./test --gtest_also_run_disabled_tests --gtest_filter="*Exit.$way"
  expect_trace '(.finished | not) and (.cases[0] | .end == "unfinished" and .counts["63"] == 1)'
  expect_equal "$(find run -name '*.counters')" ""
done

# The start-up of a large program counts in another lane.
cxx -DPAGES=200 -c src/counters.S -o large.o
link_test test test.o large.o
record 0 ./test
expect_everything
EARLY=1 record 0 ./test --gtest_filter=Plain.Second
expect_complete
expect_trace '.cases[0].counts == {"0": 1, "10": 1} and .startup.statics.counts == {} and
  (.startup.counts | keys == ["1", "2", "3", "4", "50", "51", "52", "70", "71", "72"] and all(. == 1))'

for flags in "-no-pie -Wl,-z,now" "-fuse-ld=gold -Wl,--hash-style=sysv" "-Wl,--gc-sections -pg"; do
  # shellcheck disable=SC2086
  link_test test test.o counters.o $flags
  record 0 ./test
  expect_everything
done

link_test test test.o counters.o -static-libstdc++
record 0 ./test
expect_counts
expect_trace '(.statics_booked | not) and
  case("Statics.First").counts == {"50": 1, "51": 1, "52": 1}'

link_test test test.o counters.o -static
record 0 ./test
expect_counts
expect_trace '(.statics_booked | not) and (.startup.unknown | test("linked statically"))'

# With no room for the counter file, forks still share the counters and no verdict changes.
link_test test test.o counters.o
record 0 bash -c 'ulimit -f 64 && exec ./test'
expect_counts
expect_trace 'case("Dies.Afresh").unknown | test("death test")'

# With no room even for the log, it is cut short and says so.
record 0 bash -c 'ulimit -f 1 && exec ./test --gtest_filter="Plain.*" --gtest_repeat=50 >/dev/null'
expect_trace '.startup.unknown != ""'
