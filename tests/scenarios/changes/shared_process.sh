#!/usr/bin/env bash
# What the first test of a process computes and keeps must not be hidden from the tests after it.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_executable(unit unit.cpp caches.cpp values.cpp)
target_compile_definitions(unit PRIVATE SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit GTest::gtest_main)
add_test(NAME unit COMMAND unit)
END
kinds=(Static Nested Flag Setter Memo Accessor Virtual Thread Mutable Chained Disk)
for kind in "${kinds[@]}" Steady Local; do
  echo "int value_$kind() { return 1; }"
done | write values.cpp
write static.txt <<<1
write lazy.txt <<<1
write caches.cpp <<'END'
#include <stdio.h>
int value_Static(), value_Nested(), value_Flag(), value_Accessor(), value_Virtual(), value_Thread();
int value_Mutable(), value_Chained(), value_Disk(), value_Steady(), value_Setter(), value_Memo();

static int number_in(const char* path) {
  int number = 0;
  if (FILE* file = fopen(path, "r")) {
    if (fscanf(file, "%d", &number) != 1) number = 0;
    fclose(file);
  }
  return number;
}

struct Box { int value; };
int get_Steady() { static const Box box{value_Steady()}; return box.value; }
int get_Static() { static const int value = value_Static(); return value; }
int get_Inner() { static const int value = value_Nested(); return value; }
int get_Nested() { static const int value = get_Inner(); return value; }
int get_StaticFile() { static const int value = number_in(SOURCE "/static.txt"); return value; }
int get_Thread() { thread_local const int value = value_Thread(); return value; }

int get_Flag() { static int value; return value ? value : value = value_Flag(); }
int get_LazyFile() { static int value; return value ? value : value = number_in(SOURCE "/lazy.txt"); }

static int stored;
int fetch() { return stored; }
int store(int value) { return stored = value; }
int get_Setter() { return fetch() ? fetch() : store(value_Setter()); }

static int& recall(int* table, int key) { return table[key] ? table[key] : table[key] = value_Memo(); }
int get_Memo() { static int table[4]; return recall(table, 2); }

__attribute__((noinline)) int next_id() {
  static int count;
  switch (count % 5) {
    case 0: return count += 1;
    case 1: return count *= 2;
    case 2: return count += 6;
    case 3: return count |= 16;
    case 4: return count *= 3;
  }
  return 0;
}
int get_Counted() { return next_id() > 0; }

static int& slot() { static int* const value = new int(); return *value; }
int get_Accessor() { return slot() ? slot() : slot() = value_Accessor(); }

struct Source { virtual int load() { return value_Virtual(); } };
int cached(Source& source) { static int value; return value ? value : value = source.load(); }
int get_Virtual() { Source source; return cached(source); }

struct Lazy {
  mutable int value = 0;
  int get() const { return value ? value : value = value_Mutable(); }
};
int get_Mutable() { static const Lazy lazy; return lazy.get(); }

int get_Link() { static int value; return value ? value : value = value_Chained(); }
int get_Chained() { static int value; return value ? value : value = get_Link(); }

void clear_disk() { remove("cache.txt"); }
int get_Disk() {
  if (number_in("cache.txt") == 0) {
    FILE* file = fopen("cache.txt", "w");
    fprintf(file, "%d\n", value_Disk());
    fclose(file);
  }
  return number_in("cache.txt");
}
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
int get_Steady(), get_Static(), get_Inner(), get_Link(), get_Counted(), value_Local();
void clear_disk();
TEST(Early, TwoStatics) { EXPECT_TRUE(get_Steady() + get_Static() + value_Local() == 3); }
TEST(Early, Counts) { EXPECT_TRUE(get_Counted() == value_Local()); }
TEST(Early, Inner) { EXPECT_TRUE(get_Inner() == 1); }
TEST(Early, Link) { EXPECT_TRUE(get_Link() == 1); }
#define TWICE(kind) \
  int get_##kind(); \
  TEST(kind, First) { EXPECT_TRUE(get_##kind() == 1); } \
  TEST(kind, Second) { EXPECT_TRUE(get_##kind() == 1); }
TWICE(Steady) TWICE(Static) TWICE(Nested) TWICE(StaticFile) TWICE(Thread) TWICE(Flag)
TWICE(LazyFile) TWICE(Accessor) TWICE(Virtual) TWICE(Mutable) TWICE(Chained) TWICE(Disk)
TWICE(Setter) TWICE(Memo) TWICE(Counted)
static int cleared_at_exit = atexit(clear_disk);
END

edits() {
  local kind broken=(Early.{TwoStatics,Inner,Link} {StaticFile,LazyFile}.{First,Second})
  for kind in "${kinds[@]}"; do
    replace values.cpp "value_$kind() { return 1" "value_$kind() { return 2"
    broken+=("$kind".{First,Second})
  done
  write static.txt <<<2
  write lazy.txt <<<2
  expect_broken "${broken[@]}"
  expect_reason Nested.Second 'static variable whose initialiser executes value_Nested\(\)'
  expect_reason StaticFile.Second 'initialiser reads static.txt, which changed'
  expect_reason Flag.Second 'shares state with an earlier test that executes value_Flag\(\)'
  undo

  # Constant statics and counters pass on nothing but the work that gives them their values.
  replace values.cpp 'value_Local() { return 1' 'value_Local() { return 2'
  expect_affected Early.{TwoStatics,Counts}
}
with_each_toolchain edits
