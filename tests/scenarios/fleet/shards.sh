#!/usr/bin/env bash
# Shards are disjoint and complete, and their histories merge into one.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
add_test(NAME big COMMAND unit --gtest_filter=-Shop.F)
add_test(NAME small COMMAND unit --gtest_filter=Shop.F)
add_test(NAME start COMMAND true)
add_test(NAME stop COMMAND true)
set_tests_properties(start PROPERTIES FIXTURES_SETUP server)
set_tests_properties(stop PROPERTIES FIXTURES_CLEANUP server)
set_tests_properties(big PROPERTIES FIXTURES_REQUIRED server)
END
configure
build
export NAP_MS=30

sorted_cases() {
  cases_run | fold -w1 | sort | tr -d '\n'
}

# run_shards COUNT: runs each on a copy of all.db, and counts those that ran and failed `big`.
run_shards() {
  local shard
  big_shards=0 failed_shards=0
  rm -f shard*.db
  for shard in $(seq "$1"); do
    cp all.db "shard$shard.db"
    PARETEST_DB=shard$shard.db PARETEST_SHARD=$shard/$1 ctest --test-dir build >output 2>&1 ||
      ((++failed_shards))
    expect "this is shard $shard of $1"
    expect_no warning
    [[ $(tests_run) == *big* ]] || continue
    ((++big_shards))
    [[ $(tests_run) == *start*big*stop* ]] || fail "shard $shard lacks the fixture"
  done
}

merge_shards() {
  run paretest merge --into all.db --check-shards shard*.db
}

# With no history, with one, and with more shards than tests.
touch all.db
for count in 2 3 8; do
  run_shards "$count"
  expect_equal "$(sorted_cases) $failed_shards" 'ABCDEF 0'
  ((big_shards > 1)) || fail 'the big program was not split'
  merge_shards
done
PARETEST_DB=all.db run_json paretest select -B build --budget all --json
expect_json '[.tests[] | select(.name | startswith("unit:")) | .time_us >= 30000] == [range(6) | true]'

# An empty share does not fail a ctest that wants a test.
for shard in 7 8; do
  cp all.db "shard$shard.db"
  PARETEST_BUDGET=affected PARETEST_DB=shard$shard.db PARETEST_SHARD=$shard/8 \
    run_ctest -R small --no-tests=error
done
: >"$RAN"

# A run that was killed in one shard's build folder does not part that shard from the others.
cp all.db shard1.db
STOP=F PARETEST_DB=shard1.db run_failing setsid --fork --wait ctest --test-dir build
: >"$RAN"
run_shards 2
expect_equal "$(sorted_cases)" ABCDEF
run_json paretest merge --json --into all.db --check-shards shard*.db
expect_json '.runs_added == 3'

# Under a budget, the shards run just what `select` shows for them. The times are made steady.
sqlite3 all.db "UPDATE run SET gap_us = 0; UPDATE launch SET overhead_us = 0;
  UPDATE test_state SET cpu_us = 0, suite_us = 0, wait_us = iif(instructions IS NULL, 100, 30000)"
export PARETEST_BUDGET=70%
for shard in 1 2; do
  PARETEST_DB=all.db paretest select -B build --shard "$shard/2" --json |
    jq -r '.tests[] | select(.chosen) | .name | select(startswith("unit:"))[-1:]'
done | sort | tr -d '\n' >planned
run_shards 2
expect_equal "$(sorted_cases)" "$(<planned)"
expect '^A?B?C?D?E?F?$' planned
expect '^.{4}$' planned
merge_shards
unset PARETEST_BUDGET

# One regression that several shards see is one fault, and a dismissal survives.
replace unit.cpp 'EXPECT_EQ(function(), price)' 'EXPECT_EQ(function() + tax(), price)'
replace unit.cpp 'static bool asked' $'int tax();\nstatic bool asked'
echo 'int tax() { return 0; }' >>src/shop.cpp
build
PARETEST_DB=all.db run_ctest
replace shop.cpp 'return 0' 'return 1'
build
run_shards 3
expect_equal "$failed_shards" 3
merge_shards
PARETEST_DB=all.db run_json paretest faults --json
expect_json '[.faults[].tests | length] == [6]'
PARETEST_DB=all.db run paretest faults dismiss 1
run_json paretest merge --json --into shard2.db shard3.db all.db shard2.db
expect_json '.runs_added == 2 and .incomplete_shards == []'
PARETEST_DB=shard2.db run_json paretest faults --json
expect_json '[.faults[].state] == ["dismissed"]'
replace shop.cpp 'tax() { return 1' 'tax() { return 0'
build
: >"$RAN"

# Shards that take turns on one history follow the first one's plan.
rm -f one.db
for budget in all all affected; do
  [[ $budget == all ]] || touch_price a b c d e f
  for shard in 2 3 1; do
    NAP_MS=$((shard * shard * 5)) PARETEST_BUDGET=$budget PARETEST_DB=one.db PARETEST_SHARD=$shard/3 run_ctest
    expect_no warning
  done
  expect_equal "$(sorted_cases)" ABCDEF
done

# Neither a shard that is run again nor another command in between loses a test.
cp one.db again.db
for shard in 1 2 2 3; do PARETEST_DB=again.db PARETEST_SHARD=$shard/3 run_ctest; done
expect_no warning
expect_equal "$(sorted_cases | tr -s A-F)" ABCDEF
cp one.db again.db
for shard in 1 2 3; do
  PARETEST_DB=again.db PARETEST_SHARD=$shard/3 run_ctest -R big
  expect_no warning
  PARETEST_DB=again.db PARETEST_SHARD=$shard/3 run_ctest -R small
  expect 'divided by name'
done
expect_equal "$(sorted_cases)" ABCDEF

# Shards that started from different histories are found out, and their runs are kept.
cp all.db other.db
PARETEST_DB=one.db PARETEST_SHARD=1/2 run_ctest
PARETEST_DB=other.db PARETEST_SHARD=2/2 run_ctest
run_failing paretest merge --into both.db --check-shards one.db other.db
expect_equal "$status" 8
expect 'shard 2 did not finish with the same plan'
run paretest merge --into both.db one.db other.db
expect 'added 0 runs'
: >"$RAN"

# Shards that each keep a history of their own still run every test, and keep their failures.
for round in 1 2 3; do
  for shard in 1 2 3; do
    NAP_MS=$((shard * shard * 3)) PARETEST_DB=own$shard.db PARETEST_SHARD=$shard/3 run_ctest
    ((round == 1)) || expect 'never merged with its siblings'
  done
  expect_equal "$(sorted_cases)" ABCDEF
  PARETEST_DB=own1.db run_ctest -R start
done
run paretest merge --into own.db --check-shards own?.db
export PARETEST_DB=own.db PARETEST_SHARD=1/2
FAIL=ABCDEF run_ctest_failing
failed=$(cases_run)
run_ctest
again=$(cases_run)
[[ -z ${failed//[$again]/} ]] || fail "$failed had failed, but only $again ran again"
