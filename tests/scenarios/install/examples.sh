#!/usr/bin/env bash
# The minimal example builds and passes. readme.sh runs the other.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

cp -r "$checkout/examples/minimal" src
configure_plain
build
run_ctest
expect_covered leap_year.cpp
