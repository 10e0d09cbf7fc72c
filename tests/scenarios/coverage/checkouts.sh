#!/usr/bin/env bash
# A history serves any copy of its sources, under any spelling of their paths, and is read while
# another program is writing it. A history of other sources is pointed out.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

export PARETEST_DB=$scratch/history.db
write_cart <<'END'
target_compile_options(cart PRIVATE -ffile-prefix-map=${CMAKE_SOURCE_DIR}=. ${CART_FLAG})
END
commit() {
  run git -C src add .
  run git -C src -c user.name=scenario -c user.email= commit --no-gpg-sign -m "$1"
}
run git init src
commit first
configure
build
run_ctest
expect_covered cart.cpp

replace cart.cpp '+ 50' '+ 51'
commit second
run git clone --depth 1 "file://$scratch/src" shallow
rm -rf src build
mv shallow src
ln -s src linked
source_dir=./linked build_dir=elsewhere
configure
build

# While a writer holds its lock, a plan is made at once.
run_json sqlite3 "$PARETEST_DB" 'BEGIN IMMEDIATE' \
  '.shell timeout 60 paretest select -B elsewhere --budget affected --json'
expect_json '.order == ["unit:Cart.Rounds"] and .full_coverage == 2'
PARETEST_BUDGET=affected run_ctest
expect_ran Cart.Rounds

configure -DCART_FLAG=-fstack-protector-all
build
run paretest explain -B elsewhere Cart.Adds
expect 'is in .* executes total\(int, int\), which changed'

replace CMakeLists.txt unit other
build
PARETEST_BUDGET=affected run_ctest
expect_ran Cart.Adds Cart.Rounds
expect 'warning: the history knows none of these tests'
