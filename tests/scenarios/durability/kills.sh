#!/usr/bin/env bash
# Usage: kills.sh [COUNT]
# SIGKILL or Ctrl-C at a random moment loses no finished work, and makes up no fault.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
gtest_discover_tests(unit TEST_FILTER Shop.A:Shop.B)
add_test(NAME rest COMMAND unit --gtest_filter=-Shop.A:Shop.B)
END
configure
build
NAP_MS=5 python3 "$checkout/tests/tools/kill_at_random.py" "${1:-20}"
