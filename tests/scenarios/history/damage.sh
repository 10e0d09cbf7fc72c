#!/usr/bin/env bash
# One file carries the history. One that cannot be used is left alone, and every test runs.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<<'gtest_discover_tests(unit)'
configure
build
run_ctest -j32
expect_equal "$(ls -A src/.paretest)" $'.gitignore\nhistory.db'
cp src/.paretest/history.db copy.db
PARETEST_DB=copy.db PARETEST_BUDGET=affected run_ctest
expect 'no test is affected'

expect_refused() {
  cp bad.db before.db
  PARETEST_DB=$PWD/bad.db PARETEST_BUDGET=affected run_ctest
  expect "$1"
  expect 'out of 6'
  FAIL=A PARETEST_DB=$PWD/bad.db run_ctest_failing
  expect "$1"
  PARETEST_DB=bad.db run_failing paretest doctor -B build
  expect "$1"
  cmp bad.db before.db || fail "the history was changed"
}
cp copy.db bad.db
sqlite3 bad.db 'PRAGMA user_version = 999'
expect_refused 'from a newer version'
head -c 9000 copy.db >bad.db
expect_refused 'is damaged'
cp copy.db bad.db
yes | head -c 4096 | dd of=bad.db bs=4096 seek=3 conv=notrunc status=none || true
expect_refused 'is damaged'
echo 'not a database at all' >bad.db
expect_refused 'is damaged'
rm bad.db
sqlite3 bad.db 'CREATE TABLE customer (name)'
expect_refused "some other program's database"

# Every run that could not be stored has waited for a history that works.
expect_equal "$(find build/paretest/runs -name ticket | wc -l)" 10
PARETEST_DB=copy.db run_ctest
expect 'keeping 10 earlier runs in .*/runs until .*/bad.db can be written'
rm bad.db
run_ctest
expect 'recovered 60 tests from 10 runs'
expect_equal "$(sqlite3 bad.db 'SELECT count(*), sum(tests_failed) FROM run')" '10|5'

# A failure that waits until its cause is undone is a fault all the same, and no flake.
replace shop.cpp 'return 3' 'return 33'
build
mv copy.db good.db
mkdir copy.db
PARETEST_DB=copy.db run_ctest_failing
rmdir copy.db
mv good.db copy.db
replace shop.cpp 'return 33' 'return 3'
build
cp -r build/paretest/runs/* build/paretest/runs/1-0
echo >build/paretest/runs/1-0/ticket
PARETEST_DB=copy.db run_ctest
expect 'fault 1 is fixed'
expect 'warning: the run in .*/1-0 cannot be stored'
[[ -d build/paretest/runs/1-0 ]] || fail 'an unreadable run was given up'
