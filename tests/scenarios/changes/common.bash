# shellcheck shell=bash
# Shared by the scenarios of change detection. Their test program is the target `unit`, and tests
# are named without it.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# record [CMAKE ARGUMENT...]: builds ./src afresh, records it, and remembers it for `undo`.
record() {
  rm -rf build history.db recorded
  export PARETEST_DB=$scratch/history.db
  configure -DCMAKE_BUILD_TYPE=Debug "$@"
  build
  run_ctest
  cp -a src recorded
}

# undo: puts back the sources that were recorded.
undo() {
  local file
  while read -r file; do
    [[ -e recorded/$file ]] || rm "src/$file"
  done < <(cd src && find . -type f)
  while read -r file; do
    cmp -s "recorded/$file" "src/$file" || cp "recorded/$file" "src/$file"
  done < <(cd recorded && find . -type f)
}

# with_each_toolchain FUNCTION: records, and calls it, for each compiler and $level of optimisation.
with_each_toolchain() {
  local -x SCENARIO_CXX
  for SCENARIO_CXX in g++ clang++; do
    for level in -O0 -O2; do
      echo "$SCENARIO_CXX $level"
      record -DCMAKE_{C,CXX}_FLAGS=$level
      "$1"
      undo
    done
  done
}

# Builds, and prints the affected tests. Leaves the plan in ./plan.json.
affected_tests() {
  build
  run_json paretest select -B "${build_dir:-build}" --budget affected --json
  cp output plan.json
  jq -r '.tests[] | select(.affected) | .name | ltrimstr("unit:")' plan.json | sort
}

# expect_affected [TEST...]: exactly these.
expect_affected() {
  affected_tests >affected
  printf '%s\n' "$@" | sed '/^$/d' | sort | diff - affected >differences && return
  jq -r '.tests[] | select(.affected) | .name + " " + .reason' plan.json >output
  fail "other tests are affected (> unexpected, < missed): $(grep '^[<>]' differences | xargs)"
}

# expect_affected_at_least TEST...
expect_affected_at_least() {
  affected_tests >affected
  expect_equal "$(printf '%s\n' "$@" | sort | comm -23 - affected)" ""
}

expect_all_affected() {
  affected_tests >affected
  expect_json '.tests | length > 0 and all(.affected)' plan.json
}

# expect_reason TEST REGEX: in the last plan.
expect_reason() {
  jq -r --arg name "unit:$1" '.tests[] | select(.name == $name) | .reason' plan.json >output
  expect "$2"
}

failed_cases() {
  sed -En 's/^([0-9]+: )?\[  FAILED  \] ([^ ,]+\.[^ ,]+).*/\2/p' "$scratch/output" | sort -u
}

# expect_caught TEST...: these and no others fail, both when the program runs by itself and when
# ctest runs what is affected. The history stays as it was.
expect_caught() {
  run_failing env -C build ./unit
  expect_equal "$(failed_cases)" "$(printf '%s\n' "$@" | sort)"
  cp history.db throwaway.db
  PARETEST_DB=$scratch/throwaway.db PARETEST_BUDGET=affected run_ctest_failing --verbose
  expect_equal "$(failed_cases)" "$(printf '%s\n' "$@" | sort)"
}

# expect_broken TEST...: exactly these are affected, and they all fail.
expect_broken() {
  expect_affected "$@"
  expect_caught "$@"
}
