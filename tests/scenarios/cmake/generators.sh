#!/usr/bin/env bash
# Ninja and Make link the same program, so one's history serves the other.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart </dev/null
configure
build
run_ctest

build_dir=with_make
configure -G 'Unix Makefiles'
build
PARETEST_BUDGET=affected run_ctest
expect 'no test is affected'
