# shellcheck shell=bash
# A small project for scenarios about ctest, budgets and the history. Source it after lib.sh.
#
# The program `unit` has six cases, Shop.A to Shop.F, that each cover a function of their own and
# sleep for $NAP_MS. A case notes its name in $RAN, and fails if $FAIL holds its letter.

# Writes the sources, and a CMakeLists.txt that ends with standard input.
write_shop() {
  write shop.cpp <<'EOF'
int price_a() { return 1; }
int price_b() { return 2; }
int price_c() { return 3; }
int price_d() { return 4; }
int price_e() { return 5; }
int price_f() { return 6; }
EOF
  write unit.cpp <<'EOF'
#include <gtest/gtest.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool asked(const char* variable, const char* letter) {
  return getenv(variable) != nullptr && strstr(getenv(variable), letter) != nullptr;
}

// A bare system call, so that the file is no input of the test.
static void note(const char* letter) {
  const long file = syscall(SYS_openat, AT_FDCWD, getenv("RAN"), O_WRONLY | O_APPEND);
  static_cast<void>(write(file, letter, 1));
  close(file);
}

#define CASE(letter, function, price)                              \
  int function();                                                  \
  TEST(Shop, letter) {                                             \
    note(#letter);                                                 \
    if (asked("SKIP", #letter)) GTEST_SKIP();                      \
    if (asked("CRASH", #letter)) raise(SIGSEGV);                   \
    if (asked("HANG", #letter)) pause();                           \
    if (asked("STOP", #letter)) kill(0, SIGKILL);                  \
    if (asked("EXIT", #letter)) atexit([] { _exit(3); });          \
    usleep(1000 * atoi(getenv("NAP_MS") ? getenv("NAP_MS") : "0")); \
    EXPECT_EQ(function(), price);                                  \
    EXPECT_FALSE(asked("FAIL", #letter));                          \
  }

CASE(A, price_a, 1)
CASE(B, price_b, 2)
CASE(C, price_c, 3)
CASE(D, price_d, 4)
CASE(E, price_e, 5)
CASE(F, price_f, 6)
EOF
  {
    echo 'add_library(shop shop.cpp)'
    echo 'add_executable(unit unit.cpp)'
    echo 'target_link_libraries(unit shop GTest::gtest_main)'
    cat
  } | write_project
}

# touch_price LETTER...: changes those functions without breaking them, and builds.
touch_price() {
  local letter
  for letter in "$@"; do
    replace shop.cpp "int price_$letter() {" "int price_$letter() { asm(\"nop\");"
  done
  build
}

# The letters of the cases that have started since the last call, in order.
cases_run() {
  cat "$RAN"
  : >"$RAN"
}

# sql QUERY: asks the project's history.
sql() {
  sqlite3 src/.paretest/history.db "$1"
}

# Makes the history say that every test takes 100 ms and nothing else takes time, so that the next
# plan does not depend on this machine's speed or load.
even_times() {
  sql 'UPDATE test_state SET cpu_us = 0, wait_us = 100000, suite_us = 0;
       UPDATE launch SET overhead_us = 0;
       UPDATE run SET gap_us = 0, begin_us = 0, finish_us = 0, listing_us = 0'
}

# run_budget BUDGET [ARGUMENT...]: ctest must succeed within that budget, given even times.
run_budget() {
  even_times
  PARETEST_BUDGET=$1 run_ctest "${@:2}"
}

export RAN=$PWD/ran
: >"$RAN"
