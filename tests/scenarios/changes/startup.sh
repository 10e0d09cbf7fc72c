#!/usr/bin/env bash
# Code that runs outside any test, or that only uninstrumented code calls.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
file(GLOB sources CONFIGURE_DEPENDS lib/*.cpp)
add_executable(unit unit.cpp ${sources})
target_link_libraries(unit GTest::gtest_main)
add_test(NAME unit COMMAND unit)
END
write lib/base.cpp <<'END'
int identity(int x) { return x; }
int base = identity(5);
END
write lib/derived.cpp <<'END'
extern int base;
static int derived = base + 1;
int get_derived() { return derived; }
END
write lib/registry.cpp <<'END'
static int registered;
int enrol(int value) { return registered = value; }
int get_registered() { return registered; }

struct Sink { virtual void put(int value); };
static int sunk;
void Sink::put(int value) { sunk = value; }
static Sink real_sink;
Sink* sink = &real_sink;
int get_sunk() { return sunk; }
END
write lib/enrols.cpp <<<'int enrol(int); static int enrolled = enrol(7);'
write lib/puts.cpp <<'END'
struct Sink { virtual void put(int value); };
extern Sink* sink;
static int done = (sink->put(3), 0);
END
write lib/outside.cpp <<'END'
int suite_value() { return 1; }
int environment_value() { return 2; }
extern const int parameters[] = {2, 4};
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
int get_derived(), get_registered(), get_sunk(), suite_value(), environment_value();
extern const int parameters[2];
TEST(Global, Derived) { EXPECT_TRUE(get_derived() == 6); }
TEST(Global, Registered) { EXPECT_TRUE(get_registered() == 7); }
TEST(Global, Sunk) { EXPECT_TRUE(get_sunk() == 3); }
TEST(Process, Variable) { EXPECT_TRUE(getenv("SCENARIO_MODE") == nullptr); }
TEST(Process, Libc) { EXPECT_TRUE(getppid() > 0); }

struct Suite : testing::Test {
  static inline int value;
  static void SetUpTestSuite() { value = suite_value(); }
};
TEST_F(Suite, First) { EXPECT_TRUE(value == 1); }
TEST_F(Suite, Second) { EXPECT_TRUE(value == 1); }

struct World : testing::Environment {
  static inline int value;
  void SetUp() override { value = environment_value(); }
};
TEST(World, IsSetUp) { EXPECT_TRUE(World::value == 2); }

struct Even : testing::TestWithParam<int> {};
TEST_P(Even, Divides) { EXPECT_TRUE(GetParam() % 2 == 0); }
INSTANTIATE_TEST_SUITE_P(Some, Even, testing::ValuesIn(parameters));

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new World);
  return RUN_ALL_TESTS();
}
END

edits() {
  # A global's initialiser reaches those who read it, even through another global.
  replace lib/base.cpp 'identity(5)' 'identity(6)'
  replace lib/outside.cpp 'return 1' 'return 0'
  expect_broken Global.Derived Suite.First Suite.Second
  expect_reason Suite.Second 'suite whose set-up executes suite_value\(\)'
  undo

  replace lib/enrols.cpp 7 8
  expect_affected_at_least Global.Registered
  undo

  replace lib/puts.cpp 'put(3)' 'put(4)'
  expect_affected_at_least Global.Sunk
  undo

  replace lib/outside.cpp 'return 2' 'return 0'
  expect_all_affected
  expect_reason World.IsSetUp 'start-up executes environment_value\(\)'
  undo

  replace lib/outside.cpp '{2, 4}' '{4, 2}'
  expect_affected_at_least Some/Even.Divides/{0,1}
  undo

  # Code that is new has no recording to be found in.
  replace lib/outside.cpp 'int suite_value' \
    $'#include <stdlib.h>\nstatic int mode = setenv("SCENARIO_MODE", "1", 1);\nint suite_value'
  expect_all_affected
  expect_caught Process.Variable
  undo

  replace lib/outside.cpp 'int suite_value' $'extern "C" int getppid() { return 0; }\nint suite_value'
  expect_affected_at_least Process.Libc
  undo

  # A variable of a library has readers that nothing counts.
  replace lib/outside.cpp 'int suite_value' \
    $'extern "C" int opterr;\nstatic int quiet = (opterr = 0);\nint suite_value'
  expect_all_affected
  undo

  replace lib/outside.cpp 'int suite_value' \
    $'#include <iostream>\nstatic auto digits = std::cout.precision(2);\nint suite_value'
  expect_all_affected
  undo

  # Only the C++ runtime calls this one.
  replace lib/outside.cpp 'int suite_value' \
    $'#include <stdlib.h>\nvoid* operator new[](size_t size) { return malloc(size); }\nint suite_value'
  expect_all_affected
}
with_each_toolchain edits
