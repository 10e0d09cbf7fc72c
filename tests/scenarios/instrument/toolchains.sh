#!/usr/bin/env bash
# A program full of awkward code behaves the same with counters, under every compiler, option and
# linker. Its counts are Callgrind's, to the instruction.
# shellcheck source=tests/scenarios/instrument_lib.sh
source "$(dirname "$0")/../instrument_lib.sh"

write shared.h <<'END'
extern "C" int printf(const char*, ...);
template <int N> __attribute__((noinline)) int twice(int x) { return 2 * x + N; }
template <int N> int chain(int x) { return twice<N>(x) ^ chain<N - 1>(x + 1); }
template <> inline int chain<0>(int x) { return x; }
int other(int x);
extern thread_local int per_thread;
END
write other.cpp <<'END'
#include "shared.h"
thread_local int per_thread = 5;
int other(int x) { return chain<40>(x) + per_thread++; }
int never_called(int x) { return twice<1000>(x); }
END
write main.cpp <<'END'
#include <setjmp.h>
#include "shared.h"
#define APART __attribute__((noinline))
struct Guard { int* total; ~Guard() { *total += 3; } };
struct Base { virtual int value() const { return 1; } };
struct Derived : Base { int value() const override { return 2; } };
static thread_local int local_per_thread;
static jmp_buf landing;
int start = other(1);

APART int three_way(long a, long b) { return a < b ? twice<1>(1) : a == b ? 7 : twice<2>(2); }
APART int unordered(double a, double b) { return a == b ? twice<3>(1) : a < b ? 2 : 3; }
APART int red_zone(int a, int b) {
  volatile int kept[20];
  for (int i = 0; i < 20; ++i) kept[i] = a + i;
  if (a > b) kept[1] = 0; else if (a == b) kept[2] = 0;
  int sum = 0;
  for (int i = 0; i < 20; ++i) sum += kept[i];
  return sum;
}
APART int table(int x) {
  switch (x) {
    case 0: return twice<4>(x);
    case 1: return 11;
    case 2: return other(x);
    case 3: return twice<5>(x) - 1;
    case 4: return ++local_per_thread;
    case 5: return per_thread;
  }
  return -1;
}
APART int computed(int x) {
  static void* const targets[] = {&&even, &&odd};
  goto* targets[x & 1];
even: return twice<6>(x);
odd: return 9;
}
APART int by_hand(int x) {
  bool is_zero;
  asm("jmp 1f; ud2; 1: testl %1, %1" : "=@ccz"(is_zero) : "r"(x));
  asm goto("cmpl $2, %0\n\tje %l1" : : "r"(x) : "cc" : two);
  asm volatile(".pushsection .data\n.long 1\n.popsection");
  return is_zero ? 4 : 5;
two: return 6;
}
APART void thrower(int x) { if (x % 3 == 0) throw x; }
APART void leaper() { longjmp(landing, 1); }
APART int unwinds(int x) {
  int total = 0;
  try { Guard guard{&total}; thrower(x); total += 100; } catch (int caught) { total += caught; }
  return total;
}
APART int virtual_call(const Base& base) { static int first = other(2); return base.value() + first; }

int main() {
  for (int x = 0; x < 8; ++x) {
    printf("%d %d %d ", three_way(x, 3), unordered(x, x == 5 ? __builtin_nan("") : 3), red_zone(x, 3));
    printf("%d ", table(x));
    printf("%d %d %d %d\n", computed(x), by_hand(x), unwinds(x), chain<40>(x));
  }
  if (setjmp(landing) == 0) leaper();
  printf("%d %d\n", virtual_call(Derived()), start);
}
END
write dump.c <<'END'
#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>
#include <string.h>
static int dump(struct dl_phdr_info* module, size_t size, void* file) {
  for (const ElfW(Phdr)* at = module->dlpi_phdr; at < module->dlpi_phdr + module->dlpi_phnum; ++at) {
    char* notes = (char*)module->dlpi_addr + at->p_vaddr;
    char* name = at->p_type == PT_NOTE ? memmem(notes, at->p_memsz, "Paretest", 9) : NULL;
    if (name == NULL) continue;
    int* fields = (int*)(name + 12);
    char* begin = (char*)&fields[1] + fields[1];
    char* pad = (char*)&fields[2] + fields[2];
    if (fields[0] == 1 && (size_t)begin % 4096 == 0 && pad[(32 << 20) - 1] == 0) {
      fwrite(begin, 1, pad - begin, file);
    }
  }
  return 1;
}
__attribute__((destructor(101))) static void at_exit(void) {
  FILE* file = fopen("counters", "w");
  dl_iterate_phdr(dump, file);
  fclose(file);
}
END
run gcc -c -fPIC src/dump.c
sources=("$PWD/src/main.cpp" "$PWD/src/other.cpp")
run g++ "${sources[@]}" -o plain
./plain >expected

# Runs ./program, and leaves the instructions of each function in ./counts.
check() {
  run ./program
  cmp -s output expected || fail "other output with: $*"
  expect_instrumented program
  run "$tool" counts program counters
  cp output counts
  expect '^_Z7unwindsi' counts
  expect '^_Z5twiceILi40EEii' counts
}

while read -ra command; do
  compile "${command[@]}" -g "${sources[@]}" dump.o -o program
  check "${command[@]}"
done <<'END'
g++ -O3 -march=native -pipe -fcf-protection=full -fPIC -fno-plt
g++ -Os -fno-pie -no-pie -fstack-protector-all -fstack-clash-protection -gdwarf-4
g++ -O2 -fPIC -mtls-dialect=gnu2 -gsplit-dwarf -fverbose-asm -s
g++ -O2 -flto -fno-ipa-cp -fno-ipa-sra -fPIC -mcmodel=large
g++ -O1 -fsanitize=address,undefined
g++ -O1 --coverage -fno-asynchronous-unwind-tables -mindirect-branch=thunk
clang++ -O2 -fPIC -fcf-protection=full -fno-semantic-interposition
clang++ -Oz -fno-pie -no-pie -gdwarf-4
END

# Every linker keeps one copy of each template, and drops the table of what it collects.
compile g++ -O2 -g -c -ffunction-sections -fdata-sections "${sources[@]}"
for options in -fuse-ld={bfd,gold,lld,mold}{,\ -Wl\,--gc-sections} '-static -Wl,--gc-sections'; do
  # shellcheck disable=SC2086
  compile g++ $options main.o other.o dump.o -o program
  check "$options"
  [[ -f first_counts ]] || cp counts first_counts
  cmp -s counts first_counts || fail "other counts with: $options"
  run "$tool" functions program
  [[ $options != *gc-sections ]] || expect_no '^_Z5twiceILi1000EEii'
done
run objdump -d program
expect 'mov +%rax,%gs:' # The increment that keeps the flags has been tried too.
strip program
check strip

# Callgrind also counts padding, and only what ran of inline assembly.
for command in 'g++ -O0' 'clang++ -O0' \
  'g++ -O2 -falign-jumps=1 -falign-loops=1 -mtune-ctrl=^align_tight_loops' \
  'clang++ -O2 -falign-loops=1'; do
  read -ra words <<<"$command"
  run "${words[@]}" "${sources[@]}" -o plain
  run valgrind --tool=callgrind --callgrind-out-file=profile --demangle=no --skip-plt=no \
    --separate-recs=1 --compress-strings=no --compress-pos=no ./plain
  compile "${words[@]}" "${sources[@]}" dump.o -o program
  check "$command"
  awk -F'\t' '
    NR == FNR && /^fn=/ { name = substr($0, 4); sub(/\.cold$/, "", name); sub(/D1Ev/, "D2Ev", name) }
    NR == FNR && /^calls=/ { getline; next }
    NR == FNR && /^[0-9]/ { split($0, fields, " "); total[name] += fields[2] }
    NR == FNR { next }
    $1 !~ /by_hand|C2Ev/ && total[$1] != $2 { print $1, $2, "but Callgrind counts", total[$1] }
  ' profile counts >output
  expect_no .
done
