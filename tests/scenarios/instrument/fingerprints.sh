#!/usr/bin/env bash
# An edit changes the fingerprints of the functions that it can alter, and of no others.
# shellcheck source=tests/scenarios/instrument_lib.sh
source "$(dirname "$0")/../instrument_lib.sh"

write shop.h <<'END'
#include <assert.h>
#define APART __attribute__((noinline))
int outside(int x);
extern "C" int puts(const char*), atoi(const char*);
extern const int prices[];
struct Ring { const Ring* next; int value; };
extern const Ring ring_head;
struct Base { virtual int value() { return 1; } virtual int other() { return 2; } };
struct Derived : Base { int other() override { return 3; } /* override */ };
struct Failure {};
struct Worse : Failure {};
extern int limit, twice_limit;
inline APART int in_header(int x) { assert(x != 77); return outside(x) + 1; }
END
write shop.cpp <<'END'
#include "shop.h"
template <class Call> static APART int apply(Call call) { return call() + 1; }
// top
static APART int helper(int x, int unused) { return outside(x) * 11; }
int price(int i) { return prices[i]; }
int walk(int n) { const Ring* at = &ring_head; while (n--) at = at->next; return at->value; }
int message(int x) { assert(x > 0); puts(__FILE__); return puts("hello"); }
double rate(double x) { return x * 1.25; }
int lambda(int x) { return apply([x] { return helper(x, 0); }) + in_header(x); }
Base* make() { return new Derived; }
int catcher(int x) { try { return outside(x); } catch (const Failure&) { return -1; } }
void thrower() { throw Worse(); }
int rare(int x) { if (__builtin_expect(x == 99, 0)) throw 1234; return x; }
int number(const char* text) { return atoi(text) + 1; }
int get_limit() { return limit; }
int get_twice() { return twice_limit; }
int branch(int x) {
  switch (x) {
    case 0: case 5: return outside(10) + 1;
    case 1: case 6: return outside(20) * 3;
    case 2: return outside(30) - 7;
    case 3: return outside(40) ^ 9;
    case 4: return outside(50) | 6;
  }
  return 0;
}
END
write café/data.cpp <<'END'
#include "../shop.h"
extern const int prices[] = {3, 5, 8};
extern const Ring ring_tail;
const Ring ring_head = {&ring_tail, 1};
const Ring ring_tail = {&ring_head, 200};
static APART int helper(int x, int unused) { return x + 13; }
APART int outside(int x) { return helper(x, 1) + in_header(x); }
APART int compute() { return outside(42); }
int limit = compute();
int main() {}
END
write late.cpp <<'END'
#include "shop.h"
int twice_limit = 2 * limit;
// end
END
write counts.c <<'END'
/* top */
int next_id(void) { static int count = 100; return ++count; }
int next_ticket(void) { static int count = 500; return ++count; }
#define ENTRY(name, value) static const int name __attribute__((used, section("entries"))) = value;
ENTRY(first, 1)
extern const int __start_entries[], __stop_entries[];
long entry_count(void) { return __stop_entries - __start_entries; }
END
files=(shop.cpp café/data.cpp late.cpp counts.c)

compile_file() {
  local language=c++
  [[ $1 != *.c ]] || language=c
  compile "${compiler[@]}" -x $language -c "${root:-$PWD}/src/$1" -o "$2"
}

# list OUTPUT [FILE...]: compiles these files afresh, and lists the functions of the whole program.
list() {
  local objects=() file
  for file in "${files[@]}"; do
    objects+=("build/${file##*/}.o")
    [[ " ${*:2} " == *" $file "* ]] || continue
    objects[-1]=build/${file##*/}.$1.o
    compile_file "$file" "${objects[-1]}"
  done
  run g++ -fuse-ld=lld "${objects[@]}" -o program
  "$tool" functions program >"$1"
}

# edit FILE OLD NEW FUNCTIONS: exactly these change, beside the compiler's initialisers.
edit() {
  cp "src/$1" original
  replace "$1" "$2" "$3"
  if [[ $1 == *.h ]]; then list after shop.cpp café/data.cpp; else list after "$1"; fi
  mv original "src/$1"
  local found
  found=$(changed <(grep -Ev '^(_GLOBAL__|_Z41__static_init|__cxx_global)' before) after)
  [[ $found =~ ^($4)$ ]] || fail "${compiler[*]}: '$3' changes '$found', not '$4'"
}

for command in 'g++ -O0 -g' 'g++ -O2 -g -fPIC' 'clang++ -O0 -g -fPIC' 'clang++ -O2 -g'; do
  read -ra compiler <<<"$command"
  for file in "${files[@]}"; do compile_file "$file" "build/${file##*/}.o"; done
  list before
  expect_instrumented program
  expect $'^_Z7computev\t.*\t<source>/café/data.cpp:8' before
  expect $'^_Z9in_headeri\t.*\t<source>/shop.h:13' before

  edit shop.cpp '// top' '// Two
    // lines.
    static APART int first(int x, int unused) { return outside(x) + 2; }
    double added(int x) { assert(x); puts("new"); return apply([x] { return first(x, 0); }) * 2.5; }' ''
  edit counts.c '/* top */' 'int added(void) { static int total; return ++total; }' ''
  edit shop.cpp '* 11' '* 12' 'helper'
  expect_equal "$(grep -c helper before) $(comm -12 <(sort before) <(sort after) | grep -c helper)" '2 1'
  edit shop.cpp hello hullo message
  edit shop.cpp 1.25 1.5 rate
  edit shop.cpp 1234 1235 rare
  edit shop.cpp 'case 5: return outside(10) + 1;
    case 1: case 6:' 'case 6: return outside(10) + 1;
    case 1: case 5:' branch
  edit shop.cpp 'const Failure&' 'const Worse&' catcher
  edit shop.h 'struct Worse : Failure' 'struct Worse' thrower
  edit shop.h '/* override */' 'int value() override { return 4; }' '.*(Derived::Derived|make)'
  edit café/data.cpp '5, 8' '5, 9' price
  edit café/data.cpp 200 201 walk
  edit café/data.cpp 42 43 'compute get_limit get_twice'
  edit late.cpp '// end' 'int atoi(const char*) { return 0; }' number
  edit counts.c 500 501 next_ticket
  edit counts.c 'ENTRY(first, 1)' 'ENTRY(first, 1) ENTRY(second, 2)' entry_count

  install_pass "$PWD/élse where"
  cp -r src "élse where"
  root="$PWD/élse where" list after "${files[@]}"
  cmp -s before after || fail "$command: another folder changes: $(changed before after)"
done
