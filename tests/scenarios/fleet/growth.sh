#!/usr/bin/env bash
# The history holds no secrets and no long messages, and pruning keeps faults and recordings.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenarios/shop.sh
source "$checkout/tests/scenarios/shop.sh"

write_shop <<'END'
gtest_discover_tests(unit)
add_test(NAME tells COMMAND sh -c "seq 100000; echo using $DEPLOY_TOKEN; env | grep ^SHOP_; false")
set_tests_properties(tells PROPERTIES ENVIRONMENT "SHOP_PASSWORD=from-a-property")
END
configure
build
DEPLOY_TOKEN=from-the-job SHOP_FLAVOUR=from-the-shell run_ctest_failing --output-on-failure
expect 'using from-the-job'
sql 'SELECT text FROM phrase' >output
expect '^using \*\*\*$'
expect '^SHOP_FLAVOUR=\*\*\*$'
expect_equal "$(sql 'SELECT max(length(text)) <= 2000 FROM phrase')" 1
# The compressed parts count too.
sql "SELECT writefile('object-' || id || '.zst', packed) FROM object" >/dev/null
{ cat src/.paretest/history.db && zstd -dc object-*.zst; } | tr -c '[:print:]' '\n' >contents
expect '<build>/unit' contents
expect_no 'from-(the-job|the-shell|a-property)' contents

objects=$(sql 'SELECT count(*) FROM object')
run_ctest -R Shop
expect_equal "$(sql 'SELECT count(*) FROM object')" "$objects"

replace shop.cpp 'return 3' 'return 33'
build
run_ctest_failing -R Shop
replace shop.cpp 'return 33' 'return 3'
build
run_ctest -R Shop
paretest faults -B build --json | jq '.faults[] | [.id, .state, .tests]' >ledger
expect fixed ledger
paretest export -B build --json >problem 2>output

run paretest prune -B build
expect 'kept the detail of every run'
run_json paretest prune -B build --older-than 1d --json
expect_json '.runs_pruned == 0'
run_json paretest prune -B build --keep-runs 1 --json
expect_json '.runs_pruned == 3 and .runs_with_detail == 1'
paretest faults -B build --json | jq '.faults[] | [.id, .state, .tests]' |
  cmp - ledger || fail 'faults changed'
paretest export -B build --json 2>output | cmp - problem || fail 'recordings changed'
run paretest report -B build --output report.html
touch_price d
PARETEST_BUDGET=affected run_ctest -R Shop
expect_ran Shop.D

for option in --keep-runs={-1,few} --older-than={30,6m,soon}; do
  run_failing paretest prune -B build "$option"
  expect_equal "$status" 2
done
PARETEST_DB=absent.db run_failing paretest prune
expect 'no recorded runs in absent.db'
[[ ! -e absent.db ]] || fail 'prune made a history'
