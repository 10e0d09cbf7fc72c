#!/usr/bin/env bash
# A build folder goes on working, as a plain one, when Paretest is switched off or taken out.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart <<<"include(\"$module\")"
configure_plain
build
run_ctest
history=$(cksum src/.paretest/history.db)

# A mistyped budget would stop a run in which the hooks were still active.
expect_plain() {
  build
  PARETEST_BUDGET=nonsense run_ctest
  expect_ran Cart.Adds Cart.Rounds
  expect_no '[Pp]aretest:'
  expect_equal "$(cksum src/.paretest/history.db)" "$history"
  run readelf --notes build/unit
  expect_no Paretest
}

configure_plain -DPARETEST_ENABLE=OFF
expect_plain

configure_plain -DPARETEST_ENABLE=ON
PARETEST_BUDGET=nonsense run_ctest_failing
replace CMakeLists.txt "include(\"$module\")" ''
expect_plain
