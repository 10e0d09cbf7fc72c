# shellcheck shell=bash
# Sourced by the scenarios of recorder/, which try the plugin by itself. Their programs count with
# HIT(n) instead of the pass, so that every count in a trace is known beforehand.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

plugin=$paretest_prefix/share/paretest/plugin
strict=(-std=c++11 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wshadow -Werror)
ulimit -c 0

write hit.h <<'END'
#define HIT(n) __asm__ volatile("incq %%gs:hits+8*%c0(%%rip)" : : "i"(n) : "cc")
END

# The layout of plugin/counter_layout.h, with room for PAGES pages of counters.
write counters.S <<'END'
  .section .hits, "aw", @nobits
  .balign 4096
  .globl hits
  .hidden hits
hits: .zero 4096 * PAGES
pad: .zero 32 << 20
  .section .note.paretest, "a", @note
  .balign 4
  .long 9, 12, 1
  .asciz "Paretest"
  .balign 4
  .long 1
  .long hits - .
  .long pad - .
  .section .note.GNU-stack, "", @progbits
END

cxx() {
  run ccache "${SCENARIO_CXX:-g++}" "$@"
}

# compile_plugin [FLAG...]: makes listener.o, recorder.o and counters.o.
# shellcheck disable=SC2120
compile_plugin() {
  cxx "${strict[@]}" "$@" -c "$plugin/listener.cpp" -o listener.o
  cxx "${strict[@]}" -O2 -c "$plugin/recorder.cpp" -o recorder.o
  cxx -DPAGES=4 -c src/counters.S -o counters.o
}

# link_test PROGRAM [OBJECT OR FLAG...]
link_test() {
  cxx -o "$@" listener.o recorder.o -lgtest_main -lgtest
}

# build_test [LINK FLAG...]: builds ./test from src/test.cpp.
build_test() {
  compile_plugin
  cxx -c src/test.cpp -o test.o
  link_test test test.o counters.o "$@"
}

# build_library NAME PAGES [FLAG...]: builds libNAME.so from src/NAME.cpp.
build_library() {
  cxx -fPIC -c "src/$1.cpp" -o "$1.o"
  cxx -shared "-DPAGES=$2" "$1.o" src/counters.S -o "lib$1.so" "${@:3}"
}

spool_tool() {
  "$paretest_prefix/tests/spool_tool" "$@"
}

new_run() {
  rm -rf run
  mkdir run
}

# resume STATUS COMMAND...: records into ./run as it is, and reads the folder into ./traces.
resume() {
  status=0
  { PARETEST_RUN_DIR=run "${@:2}"; } >output 2>&1 || status=$?
  ((status == $1)) || fail "exit $status from: ${*:2}"
  spool_tool print run >traces
}

# record STATUS COMMAND...: the same in a new run folder. The command must exit with STATUS.
record() {
  new_run
  resume "$@"
}

# expect_trace FILTER: there is one trace, and the jq filter is true of it. In the filter,
# case("Suite.Case") finds a case, and here("name") is the absolute path of a file.
expect_trace() {
  local filter="def case(\$name): first(.cases[] | select(.name == \$name)) // error(\$name);
    def here(\$name): \$folder + \"/\" + \$name; length == 1 and (.[0] | $1)"
  jq -e --arg folder "$scratch" "$filter" traces >/dev/null || {
    jq -c 'del(.. | select(. == [] or . == "" or . == {})) | .[] | del(.cases), .cases[]?' traces |
      cut -c -1500 | head -n 40 >&2
    fail "not true: $1"
  }
}

# Nothing in the trace is in doubt.
expect_complete() {
  expect_trace '[.. | .unknown? // empty] | unique == [""]'
}
