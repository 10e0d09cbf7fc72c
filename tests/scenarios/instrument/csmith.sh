#!/usr/bin/env bash
# A few random programs print the same with and without counters, at each -O level.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

PYTHONPATH=$checkout/tests/benchmarks run python3 -B -m instrument.csmith \
  --paretest "$paretest_prefix" --programs 6
expect '[1-6] agree at -Os'
