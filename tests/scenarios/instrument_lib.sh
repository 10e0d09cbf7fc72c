# shellcheck shell=bash
# For scenarios that use the pass straight from a compiler, without CMake or GoogleTest.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

tool=$paretest_prefix/tests/program_tool
mkdir src

# install_pass FOLDER: sets the pass up for the roots FOLDER/src and FOLDER/build.
install_pass() {
  mkdir -p "$1/build/pass"
  cp "$paretest_prefix/libexec/paretest/paretest-as" "$1/build/pass/as"
  printf '%s\n' "$(command -v "$(g++ -print-prog-name=as)")" "$1/src" "$1/build" >"$1/build/pass/pass.conf"
}
install_pass "$scratch"

# compile COMPILER ARGUMENT...: through the pass of $root (default: here). It must print nothing.
compile() {
  local options=("-B${root:-$scratch}/build/pass")
  [[ $1 != clang* ]] || options+=(-fno-integrated-as)
  run "$@" "${options[@]}"
  expect_no .
}

# changed BEFORE AFTER: the functions of one listing of `program_tool functions` whose fingerprints
# the other lacks, demangled without their parameters, on one line.
changed() {
  awk -F'\t' 'NR == FNR { kept[$2]; next } !($2 in kept) { print $1 }' "$2" "$1" |
    c++filt -p | LC_ALL=C sort -u | paste -sd' '
}

# expect_instrumented MODULE...: nothing in them was left alone.
expect_instrumented() {
  run "$tool" summary "$@"
  expect $'^counters\t1'
  expect $'^tables\t1'
  expect_no '^unknown'
}
