#!/usr/bin/env bash
# Predictions adapt to another machine's speed, and a clock that was ahead hides no failure.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

# Here a case's nap burns processor time in uncounted code. So $NAP_MS changes the time for the same
# instructions, as another machine would.
write burn.cpp <<'END'
#include <ctime>
extern "C" int usleep(unsigned microseconds) {
  const std::clock_t end = std::clock() + microseconds;
  while (std::clock() < end) {
  }
  return 0;
}
END
write_shop <<'END'
add_library(burn STATIC burn.cpp)
paretest_exclude(burn)
target_link_libraries(unit burn)
gtest_discover_tests(unit)
END
configure
build

# The processor time that the history predicts for Shop.F, in milliseconds.
predicted_ms() {
  sql "SELECT CAST(cpu_us * (SELECT pace FROM run ORDER BY started_us DESC) / 1000 AS INTEGER)
       FROM test_state JOIN test ON test.id = test_id WHERE name = 'unit:Shop.F'"
}

expect_predicted_ms() {
  local ms
  # Start-up times tell the pace too, but the nap does not scale them, and a busy machine does.
  sql 'UPDATE launch SET overhead_us = 0'
  ms=$(predicted_ms)
  ((ms * 10 >= $1 * 7 && ms * 10 <= $1 * 13)) || fail "predicted $ms ms, not about $1"
  run_json paretest select -B build --budget all --json
  expect_json ".tests[] | select(.name == \"unit:Shop.F\") | .time_us >= $ms * 1000"
}

NAP_MS=30 run_ctest
expect_predicted_ms 30
NAP_MS=120 run_ctest -R 'Shop.[AB]'
expect_predicted_ms 120

# A merge with a copy from the slow machine leaves the times in one unit.
cp src/.paretest/history.db slow.db
NAP_MS=120 PARETEST_DB=slow.db run_ctest -R 'Shop.[EF]'
NAP_MS=15 run_ctest -R 'Shop.[CD]'
run paretest merge --into src/.paretest/history.db slow.db
expect_predicted_ms 15

year=31536000000000
sql "UPDATE run SET started_us = started_us + $year;
     UPDATE launch SET last_run_us = last_run_us + $year, cases_us = cases_us + $year;
     UPDATE test_state SET last_run_us = last_run_us + $year, judged_us = judged_us + $year"
cp src/.paretest/history.db ahead.db
FAIL=B run_ctest_failing
run paretest merge --into ahead.db src/.paretest/history.db
PARETEST_DB=ahead.db PARETEST_BUDGET=affected run_ctest
expect_ran Shop.B
