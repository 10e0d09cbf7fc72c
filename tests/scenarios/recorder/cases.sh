#!/usr/bin/env bash
# Verdicts, names and times reach the trace, plans are obeyed, and a program that is not recorded
# cannot tell that the plugin is there.

# shellcheck source=tests/scenarios/recorder_lib.sh
source "$(dirname "$0")/../recorder_lib.sh"

write test.cpp <<'END'
#include <dirent.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include "hit.h"

bool asked(const char* name) { return getenv(name) != nullptr; }

struct Setting : testing::Environment {
  void SetUp() override {
    if (asked("FAIL_SETTING")) FAIL() << "no database";
    if (asked("SKIP_SETTING")) GTEST_SKIP();
  }
};
auto* setting = testing::AddGlobalTestEnvironment(new Setting);

TEST(Order, A) {}
TEST(Order, B) {}
TEST(Order, C) {}
TEST(Order, D) {}
TEST(Order, DISABLED_E) {}

TEST(Verdict, Fails) {
  ADD_FAILURE_AT("cart.cpp", 7) << "first";
  ADD_FAILURE() << "second";
}
TEST(Verdict, Skips) { GTEST_SKIP() << "no network"; }
TEST(Verdict, Rambles) { for (testing::Message text;;) if ((text << "€").GetString().size() > 9000) FAIL() << text; }
struct Broken : testing::Test {
  static void SetUpTestSuite() { FAIL() << "no fixture"; }
};
TEST_F(Broken, Case) {}

TEST(Time, Sleeps) { usleep(30000); }
TEST(Time, Works) { while (clock() < CLOCKS_PER_SEC / 20) {} }

TEST(Nested, Runs) { EXPECT_EQ(system("./test --gtest_filter='Order.*' >nested"), 0); }
TEST(Nested, ChildRunsOn) { if (fork() != 0) wait(nullptr); }
TEST(Nested, Last) {}

size_t allocations = 0;
void* operator new(size_t size) { return ++allocations, malloc(size); }
void operator delete(void* memory) noexcept { free(memory); }
TEST(Same, State) {
  static int once = rand();
  errno = 0;
  const size_t before = allocations;
  fclose(fopen("src/hit.h", "r"));
  printf("errno %d, %zu allocations, %d\n", errno, allocations - before, once);
  DIR* descriptors = opendir("/proc/self/fd");
  while (dirent* entry = readdir(descriptors)) puts(entry->d_name);
  closedir(descriptors);
}

struct Empty : testing::Test { void TestBody() override {} };
void add(const char* suite, const std::string& name) {
  testing::RegisterTest(suite, name.c_str(), nullptr, nullptr, __FILE__, 1, [] { return new Empty; });
}
int main(int argc, char** argv) {
  add("Odd", "a;b [x \"é\\ \t.");
  add("Odd", std::string(200, 'x') + "/" + std::string(199, 'y'));
  for (int i = 0; asked("MANY") && i < 20000; ++i) add("Many", std::to_string(i));
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
END
build_test
names='[.cases[].name | sub("Order."; "")] | join("")'

# --- Verdicts ---
record 1 ./test --gtest_filter='Verdict.*:Broken.*'
expect_trace '.finished and .failure == "" and
  (case("Verdict.Fails") | .end == "failed" and .message == "Failed\nfirst" and
    .location == "cart.cpp:7") and
  (case("Verdict.Skips") | .end == "skipped" and .message == "no network") and
  (case("Verdict.Rambles").message | utf8bytelength < 2001 and endswith("€€")) and
  (.suites[case("Broken.Case").suite].failure | test("no fixture"))'
FAIL_SETTING=1 record 1 ./test --gtest_filter='Order.*'
expect_trace '(.failure | test("no database")) and all(.cases[]; .end != "passed")'
SKIP_SETTING=1 record 0 ./test --gtest_filter='Order.*'
expect_trace '.failure == "" and .cases == [] and (.inventory | length) == 4'
record 1 ./test --gtest_filter='Verdict.*' --gtest_fail_fast
expect_trace '[.cases[].end] == ["failed", "skipped", "skipped"]'
record 0 ./test --gtest_filter='Order.A:Order.B' --gtest_repeat=2
expect_trace "($names) == \"ABAB\" and [.cases[].suite] == [0, 0, 1, 1]"

before_us=${EPOCHREALTIME/./}
record 0 ./test --gtest_filter='Time.*'
expect_trace "(case(\"Time.Sleeps\") | .wall_us >= 30000 and .cpu_us < .wall_us - 20000) and
  case(\"Time.Works\").cpu_us > 10000 and .wall_us > ([.cases[].wall_us] | add) and
  .started_us >= $before_us and .started_us + .wall_us <= ${EPOCHREALTIME/./}"

PARETEST_LAUNCH=0aF9 record 0 ./test --gtest_filter='Odd.*'
expect_trace '.tag == 2809 and .inventory == [.cases[].name] and
  .inventory[0] == "Odd.a;b [x \"é\\ \t." and (.inventory[1] | length) == 404'

FAIL_SETTING=1 PARETEST_LIST=1 record 0 ./test --gtest_filter='Order.*'
expect_trace '.inventory == ["Order.A", "Order.B", "Order.C", "Order.D"] and .cases == [] and
  .failure == ""'

# --- Plans ---
# plan_and_record LINES ARGUMENT...: records ./test under a plan for that very command.
plan_and_record() {
  new_run
  spool_tool plan run ./test "${@:2}" <<<"$1"
  resume 0 ./test "${@:2}"
}
plan=$'+Order.D\n+Order.A\n-Order.B\n-Order.Gone\n-Order.D\n-Verdict.Fails'
plan_and_record "$plan" --gtest_filter='Order.*:Verdict.Fails' --gtest_repeat=2 --gtest_output=xml
expect_trace "($names) == \"CDACDA\" and (.inventory | length) == 5"
expect_no 'name="(B|Fails)"' test_detail.xml

shuffle=(--gtest_filter='Order.*' --gtest_shuffle --gtest_random_seed=5)
record 0 ./test "${shuffle[@]}"
shuffled=$(jq ".[0] | $names | sub(\"B\"; \"\")" traces)
plan_and_record "$plan" "${shuffle[@]}"
expect_trace "($names) == $shuffled"

plan_and_record -Verdict.Fails --gtest_filter=Verdict.Fails
expect_trace '.finished and .cases == []'
rm run/*.trace
printf x | dd of="$(echo run/*.plan)" bs=1 seek=23 conv=notrunc status=none
resume 1 ./test --gtest_filter=Verdict.Fails

MANY=1 plan_and_record "$(seq -f +Many.%g 19998 -200 0 && seq -f -Many.%g 0 19999)" \
  --gtest_filter='Many.*'
expect_trace '[.cases[].name] == [range(19998; 0; -200) | "Many.\(.)"]'

# Neither a program that a test starts nor a child that runs on records cases or obeys a plan.
new_run
spool_tool plan run ./test --gtest_filter='Order.*' <<<-Order.A
resume 0 ./test --gtest_filter='Nested.*'
expect_trace '[.cases[].name] == ["Nested.Runs", "Nested.ChildRunsOn", "Nested.Last"]'
expect 'OK \] Order.A' nested

# --- Leaving the program alone ---
for flag in --gtest_list_tests --help; do
  record 0 ./test $flag
  expect_equal "$(ls run)" ""
done
same=(--gtest_filter='Same.*' --gtest_print_time=0)
cxx -o plain test.o counters.o -lgtest
./plain "${same[@]}" >expected 2>&1
record 0 ./test "${same[@]}"
cmp output expected
run ./test "${same[@]}"
cmp output expected
PARETEST_RUN_DIR=absent PARETEST_LIST=1 run ./test "${same[@]}"
cmp output expected

# --- Builds with less ---
write hits.cpp <<<'char hits[8];'
link_test test test.o src/hits.cpp
plan_and_record "$plan" --gtest_filter='Order.*'
expect_trace "($names) == \"CDA\" and .startup.unknown == \"the program is not instrumented\""

cxx "${strict[@]}" -O2 -DPARETEST_TIMES_ONLY -c "$plugin/recorder.cpp" -o recorder.o
cxx "${strict[@]}" -DPARETEST_WHOLE_PROGRAMS -c "$plugin/listener.cpp" -o listener.o
link_test test test.o counters.o
plan_and_record "$plan" --gtest_filter='Order.*'
expect_trace "($names) == \"ABCD\" and .finished and .modules[0].path == here(\"test\") and
  (.startup.unknown | test(\"processor\"))"
