#!/usr/bin/env bash
# What the pass cannot instrument still builds, and is marked. Modules tell what they need, and which
# of their globals are const.
# shellcheck source=tests/scenarios/instrument_lib.sh
source "$(dirname "$0")/../instrument_lib.sh"

write main.c <<<'int answer(void); int main(void) { return answer() - 42; }'
write answer.c <<<'int answer(void) { return 42; }'
write by_hand.S <<'END'
.globl answer
.type answer, @function
answer: movl value(%rip), %eax
        ret
value:  .incbin "src/value.bin"
.section .note.GNU-stack, "", @progbits
END
printf '\x2a\0\0\0' >src/value.bin
write top_level.c <<'END'
asm(".text; .globl answer; answer: movl $42, %eax; ret");
END
write short_jump.c <<'END'
int answer(void) {
  volatile int x = 0;
  asm goto("xorl %%ecx, %%ecx; jrcxz %l0" : : : "rcx" : far);
#define STEP if (x) ++x;
  STEP STEP STEP STEP STEP
far:
  return 42;
}
END
compile gcc -c src/main.c

# left_alone REASON COMPILER ARGUMENT...
left_alone() {
  compile "${@:2}" -c -o unit.o
  compile gcc main.o unit.o -o program
  run ./program
  run "$tool" summary program
  expect $'^unknown\t.*'"$1"
}
left_alone 'answer.c.*intel_syntax' gcc -masm=intel src/answer.c
left_alone 'patched at run time' gcc -fpatchable-function-entry=5 -pipe src/answer.c
left_alone 'without CFI' gcc -fno-dwarf2-cfi-asm src/answer.c
left_alone 'outside functions' gcc src/top_level.c
left_alone 'outside functions' clang src/top_level.c
left_alone 'rejects it with counters' gcc src/short_jump.c
left_alone 'written by hand' gcc src/by_hand.S
digest=$(grep ^digest output)
printf '\x2a\0\0\0\1' >src/value.bin
left_alone 'written by hand' gcc src/by_hand.S
expect_no "$digest"
compile gcc -m32 -c src/answer.c
run "$tool" summary answer.o
expect 'not 64-bit'

# The user's own mistake is reported by the real assembler, once.
write wrong.c <<<'void wrong(void) { asm("nonsense"); }'
run_failing gcc -Bbuild/pass -pipe -c src/wrong.c
expect_equal "$(grep -c 'wrong.c:1: Error: no such instruction' output)" 1

# Only clang's own assembler knows this directive.
write clang_only.c <<<'int answer(void) { asm(".addrsig_sym answer; .cv_file 1 \"a\""); return 42; }'
compile clang src/clang_only.c main.o -o program
run ./program
expect_instrumented program

compile gcc -Wa,--paretest-skip -shared -fPIC src/answer.c -o libanswer.so
run "$tool" summary libanswer.so
expect $'^counters\t0'
expect $'^tables\t0'
compile gcc main.o -L. -lanswer -Wl,-rpath,"\$ORIGIN:/opt" -o program
run "$tool" summary program
expect $'^needed\tlibanswer.so'
expect $'^path\t\\$ORIGIN$'
objcopy --remove-section .pdr.paretest program without_table
run "$tool" summary without_table
expect $'^counters\t1'
expect $'^tables\t0'
objcopy --update-section .pdr.paretest=src/main.c program damaged
run_failing "$tool" summary damaged
expect 'cannot read the table in damaged'
run_failing "$tool" summary src/main.c
expect 'not an ELF program'

write globals.cpp <<'END'
#include <memory>
#include <string>
#include <vector>
struct Tree { int value; std::vector<Tree> children; };
struct Cache {
  Cache() : hits(0) {}
  mutable int
      hits;
};
int seed();
namespace fixed {
const int number = seed();
const std::string text = "x";
const Tree tree{seed(), {}};
const char* const pointer = text.c_str() + seed();
int read() { static const int local = seed(); return local + number + *pointer; }
}
namespace open {
int number = seed();
int* const pointer = new int;
int& reference = *pointer;
const std::unique_ptr<int> owner(new int);
const std::vector<int*> pointers(1);
const Cache cache;
}
END
for compiler in g++ clang++; do
  compile $compiler -g -shared -fPIC "$PWD/src/globals.cpp" -o globals.so
  run "$tool" globals globals.so
  expect_equal "$(grep -c $'^fixed::.*\tconst' output) $(grep -c $'^open::.*\tmutable' output)" '5 6'
done

# Tables that lack their const are no globals, unless something can write to them.
write tables.c <<'END'
void fill(int*), pair(int, int*);
static int read_flat[] = {1, 2}, read_square[2][2] = {{1, 2}};
static struct { char tag; short value; } read_fields[2] = {{1, 2}};
int reads(int i) { return read_flat[i] ? read_square[i][i] : read_fields[i].value; }
static int stored[] = {1}, bumped[] = {1}, later[] = {1}, passed[] = {1}, both[] = {1};
static int returned[] = {1}, chosen[] = {1}, kept[] = {1}, copied[99] = {1};
int* writes(int i, int j) {
  stored[i] = 1;
  ++bumped[i];
  *(later + i) += i && j;
  fill(passed + i);
  pair(both[i], both);
  (i ? chosen : stored)[j] = 2;
  register int* pointer = kept;
  if (*pointer) { fill(0); *pointer = 0; }
  __builtin_memset(copied, 0, sizeof copied);
  return returned + returned[i];
}
END
compile gcc -g -shared -fPIC "$PWD/src/tables.c" -o tables.so
run "$tool" globals tables.so
expect_equal "$(cut -f1 output | sort | xargs)" 'both bumped chosen copied kept later passed returned stored'
