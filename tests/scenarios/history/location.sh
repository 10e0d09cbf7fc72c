#!/usr/bin/env bash
# A relative PARETEST_DB starts where the command was typed, whichever program goes on to run ctest.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart </dev/null
build_dir=made configure -G 'Unix Makefiles'
build_dir=made build
configure
build

# expect_history FILE COMMAND...
expect_history() {
  run "${@:2}"
  expect_equal "$(find . -name h.db)" "./$1"
  rm "$1"
}

expect_history h.db make -C made test PARETEST_DB=h.db
printf 'check:\n\tcd build && PARETEST_DB=h.db ctest\n' >Makefile
expect_history build/h.db make check

export PARETEST_DB=h.db
expect_history h.db ctest --test-dir build
expect_history h.db env -u PWD ctest --test-dir build
expect_history h.db make -C made test
expect_history h.db ninja -C build test
expect_history h.db cmake --build made --target test
expect_history h.db cmake --build build --target test
expect_history made/h.db bash -c 'cd made && make test'
expect_history build/h.db bash -c 'cd build && ctest'
