#!/usr/bin/env bash
# Runs that overlap lose nothing, and keep their own plans and verdicts.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

# With $GATE set, the test `gate` waits between the other two until it is let through.
write_shop <<'END'
add_test(NAME before COMMAND unit --gtest_filter=Shop.A:Shop.B:Shop.C)
add_test(NAME gate COMMAND sh -c "[ -z \"$GATE\" ] || { echo >$GATE.reached; read _ <$GATE.open; }")
add_test(NAME after COMMAND unit --gtest_filter=Shop.D:Shop.E:Shop.F)
set_tests_properties(gate PROPERTIES DEPENDS before TIMEOUT 120)
set_tests_properties(after PROPERTIES DEPENDS gate)
foreach(copy RANGE 1 ${copies})
  add_test(NAME copy${copy} COMMAND unit)
endforeach()
END
configure -Dcopies=40
build
run_ctest -j32
expect_equal "$(sql 'SELECT tests_run FROM run; SELECT count(instructions) FROM test_state')" $'247\n246'
configure -Dcopies=1
mkfifo gate.{reached,open}

container=()

# hold [ARGUMENT...]: starts a ctest, and returns once it has reached the gate.
hold() {
  GATE=$scratch/gate "${container[@]}" ctest --test-dir build -E copy "$@" >held 2>&1 &
  held_pid=$!
  read -r -t 120 _ <>gate.reached || fail 'the gate was not reached'
}

# release STATUS: lets it end, which it must do with this status and no warning.
release() {
  local status=0
  echo >gate.open
  wait "$held_pid" || status=$?
  mv held output
  expect_equal "$status" "$1"
  expect_no warning
}

# The failures of the runs since the last call, oldest first.
expect_runs() {
  expect_equal "$(sql "SELECT kind, tests_run, (SELECT group_concat(name || ' ' || outcome) FROM failure
    JOIN test ON test.id = test_id WHERE run_id = run.id) FROM run
    WHERE id > ${seen_runs:-1} ORDER BY started_us")" "$(printf '%s\n' "$@")"
  seen_runs=$(sql 'SELECT max(id) FROM run')
}

# An IDE lists the tests during a run.
FAIL=B hold
PARETEST_BUDGET=affected run_ctest -N
expect 'Total Tests: 4'
run_json ctest --test-dir build --show-only=json-v1
expect_json '.tests | length == 4'
release 8
expect_runs 'complete|7|unit:Shop.B failed'

# A second run starts and ends during the first, in the same folder.
FAIL=E hold
FAIL=A run_ctest_failing -E copy
release 8
expect_runs 'complete|7|unit:Shop.E failed' 'complete|7|unit:Shop.A failed'

# A run in another container, whose processes cannot be seen, is left alone until it is killed.
container=(unshare --pid --kill-child --mount-proc)
if "${container[@]}" true 2>/dev/null; then
  FAIL=E hold
  run_ctest -E copy
  expect_no recovered
  release 8
  expect_runs 'complete|7|unit:Shop.E failed' 'complete|7|'
  hold
  kill -KILL "$(<"/proc/$held_pid/task/$held_pid/children")"
  wait "$held_pid" || true
  run_ctest -E copy
  expect 'recovered 3 tests'
else
  echo 'SKIPPED: containers, which need the right to make a namespace'
fi

# Two shards of one program run at once, and both have their cases stored.
rm -r src/.paretest
: >"$RAN"
for shard in 1 2; do
  FAIL=ABCDEF PARETEST_SHARD=$shard/2 ctest --test-dir build -R copy >"shard$shard" 2>&1 &
done
wait
expect_equal "$(cases_run | fold -w1 | sort | tr -d '\n')" ABCDEF
expect_equal "$(sql "SELECT count(*) FROM test_state WHERE outcome = 'failed'")" 6

# Two build folders write to one new history at once.
rm -r src/.paretest
build_dir=asan configure -Dcopies=1 -DCMAKE_CXX_FLAGS=-fsanitize=address
build_dir=asan build
for folder in build asan; do
  for _ in 1 2 3 4; do ctest --test-dir "$folder" -R copy; done >"$folder.log" 2>&1 &
done
wait
cat build.log asan.log >output
expect_no warning
expect_equal "$(sql 'SELECT count(*), sum(tests_run) FROM run GROUP BY configuration')" $'4|24\n4|24'
touch_price c
: >"$RAN"
build_dir=asan PARETEST_BUDGET=affected run_ctest -R copy
expect_equal "$(cases_run)" ''
PARETEST_BUDGET=affected run_ctest -R copy
expect_equal "$(cases_run)" C
expect_equal "$(sql 'PRAGMA integrity_check')" ok
