#!/usr/bin/env bash
# A full disk, a read-only history or a cut spool file changes no verdict and overwrites nothing.

# Mounts go in a namespace of the scenario's own.
if [[ ${1:-} != --may-mount ]] && unshare --mount true 2>/dev/null; then
  exec unshare --mount bash "$0" --may-mount
fi
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
add_test(NAME all COMMAND unit)
add_test(NAME cut COMMAND sh -c "[ -z \"$CUT\" ] || truncate -s \"$CUT\" $PARETEST_RUN_DIR/*.trace")
set_tests_properties(cut PROPERTIES DEPENDS all)
END
configure
build
mkdir disk
export PARETEST_DB=$scratch/disk/history.db
run_ctest
cp "$PARETEST_DB" good.db
PARETEST_DB=other.db run_ctest

# expect_harmless REGEX [WRAPPER...]: the history cannot be written, for the reason that REGEX names.
expect_harmless() {
  local reason=$1
  shift
  cp "$PARETEST_DB" before.db
  run "$@" ctest --test-dir build
  expect "warning: .*$reason"
  FAIL=C run_failing "$@" ctest --test-dir build
  expect '1 tests failed out of 2'
  run_failing "$@" paretest merge --into "$PARETEST_DB" other.db
  expect "history.db.*$reason"
  run_failing "$@" paretest prune --keep-runs 0
  expect "history.db.*$reason"
  run paretest faults
  cmp "$PARETEST_DB" before.db || fail 'the history was changed'
}

expect_recovered() {
  run_ctest
  expect 'recovered 14 tests'
  expect_equal "$(sqlite3 "$PARETEST_DB" 'SELECT sum(tests_failed), count(*) FROM run')" '1|4'
  cp good.db "$PARETEST_DB"
}

# Root obeys permissions only without this capability.
unprivileged=()
((EUID != 0)) || unprivileged=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
for path in "$PARETEST_DB" disk; do
  chmod a-w "$path"
  expect_harmless readonly "${unprivileged[@]}"
  PARETEST_BUDGET=affected run "${unprivileged[@]}" paretest select -B build
  chmod u+w "$path"
  expect_recovered
done

# A limit on the size of files, which is also how a quota ends.
run prlimit --fsize=40000 ctest --test-dir build
expect 'warning: .*history.db'
FAIL=C run_failing prlimit --fsize=40000 ctest --test-dir build
expect '1 tests failed out of 2'
expect_recovered

if [[ ${1:-} == --may-mount ]] && mount -t tmpfs -o size=1m none disk; then
  trap 'umount -q "$scratch"/{disk,build/paretest/runs} || true; clean_up' EXIT
  cp good.db "$PARETEST_DB"
  cat /dev/zero >disk/filler 2>/dev/null || true
  expect_harmless 'disk is full'
  rm disk/filler
  expect_recovered

  # The build folder's disk fills at different points of a run.
  for size in 4k 12k 16k 24k 64k; do
    mount -t tmpfs -o "size=$size" none build/paretest/runs
    run_ctest
    : >"$RAN"
    FAIL=C PARETEST_BUDGET=100% run_ctest_failing
    expect_equal "$(cases_run | fold -w1 | sort | tr -d '\n')" ABCDEF
    run_ctest
    umount build/paretest/runs
  done
else
  echo 'SKIPPED: a full disk, which needs the right to mount a small one'
fi

# Whatever a cut spool file has lost, a later break is still found.
for cut in 0 100 -1500 -20; do
  cp good.db "$PARETEST_DB"
  CUT=$cut run_ctest
  expect_equal "$(sqlite3 "$PARETEST_DB" 'SELECT count(*) FROM failure')" 0
  [[ $cut == -20 ]] || expect 'cut short'
  mv "$PARETEST_DB" "cut-$cut.db"
done
replace shop.cpp 'return 6' 'return 66'
build
for history in cut-*.db; do
  PARETEST_DB=$history PARETEST_BUDGET=affected run_ctest_failing
done
