#!/usr/bin/env bash
# The examples build and pass, and the demo shows what it says.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

cp -r "$checkout/examples/minimal" src
configure_plain
build
run_ctest
expect_covered leap_year.cpp

run "$checkout/examples/demo" --use "$paretest_prefix" demo
expect '100% tests passed, 0 tests failed out of 78'
expect 'Median.OfAnEvenCountLiesBetween \(Failed\)'
expect 'Median.OfAnEvenCountLiesBetween' demo/build/report.html
