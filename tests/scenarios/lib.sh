# shellcheck shell=bash
# Sourced by every scenario, which then stands in an empty scratch folder. The helpers keep the
# project in ./src and its build in ./build, and leave the last command's output in ./output.
#
#   PARETEST_BUILD   Paretest's build or install tree (required)
#   SCENARIO_CXX     g++ (default) or clang++; a scenario may set it before `configure`
#   SCENARIO_KEEP    1 keeps the scratch folder

set -euo pipefail

paretest_prefix=$(realpath "${PARETEST_BUILD:?must name the build folder of Paretest}")
# shellcheck disable=SC2034
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
module=$paretest_prefix/share/paretest/cmake/Paretest.cmake
scenario_cache=$paretest_prefix/scenario-cache

unset "${!PARETEST_@}" "${!GTEST_@}" "${!CTEST_@}" "${!CMAKE_@}" CFLAGS CXXFLAGS LDFLAGS MAKEFLAGS
# Debian's clang-22 has its plain names in a folder of its own.
PATH=$paretest_prefix/bin:/usr/lib/llvm-22/bin:$PATH
export LC_ALL=C.UTF-8

# A scenario gets the same path each time that it is free, so that ccache knows its files again.
scratch=$(cksum <<<"$paretest_prefix $(realpath "$0")")
scratch=$(realpath "${TMPDIR:-/tmp}")/paretest-scenario.${scratch%% *}
mkdir -m 700 "$scratch" 2>/dev/null || scratch=$(mktemp -d "$scratch.XXXXXX")
cd "$scratch"

# Lets all scenarios share the compiled plugin.
export CCACHE_NOHASHDIR=1

clean_up() {
  if [[ ${SCENARIO_KEEP:-} == 1 ]]; then
    echo "kept $scratch"
  else
    chmod -R u+w "$scratch"
    rm -rf "$scratch"
  fi
}
trap clean_up EXIT

# fail MESSAGE: ends the scenario, with the line that failed and the last output.
fail() {
  [[ ! -f $scratch/output ]] || tail -n 100 "$scratch/output" >&2
  echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: FAILED: $*" >&2
  exit 1
}

# --- Writing a project ---

# write FILE: stores standard input as src/FILE.
write() {
  mkdir -p "$(dirname "src/$1")"
  cat >"src/$1"
}

# write_project: stores standard input as src/CMakeLists.txt, after the usual opening lines.
write_project() {
  {
    echo 'cmake_minimum_required(VERSION 4.4)'
    echo 'project(Scenario CXX)'
    echo 'enable_testing()'
    echo 'find_package(GTest CONFIG REQUIRED)'
    echo 'include(GoogleTest)'
    cat
  } | write CMakeLists.txt
}

# write_cart: a library `cart` (cart.cpp) and its test program `unit` (test.cpp), with the tests
# Cart.Adds and Cart.Rounds. Standard input is added to the CMakeLists.txt.
write_cart() {
  {
    echo 'add_library(cart cart.cpp)'
    echo 'add_executable(unit test.cpp)'
    echo 'target_link_libraries(unit PRIVATE cart GTest::gtest_main)'
    echo 'gtest_discover_tests(unit)'
    cat
  } | write_project
  write cart.cpp <<'END'
int total(int price, int count) { return price * count; }
int rounded(int cents) { return (cents + 50) / 100; }
END
  write test.cpp <<'END'
#include <gtest/gtest.h>
int total(int price, int count);
int rounded(int cents);
TEST(Cart, Adds) { EXPECT_EQ(total(2, 3), 6); }
TEST(Cart, Rounds) { EXPECT_EQ(rounded(250), 3); }
END
}

# replace FILE OLD NEW: replaces literal text, which must be there, in src/FILE.
replace() {
  local text
  text=$(<"src/$1")
  [[ $text == *"$2"* ]] || fail "src/$1 lacks: $2"
  printf '%s\n' "${text//"$2"/"$3"}" >"src/$1"
}

# --- Running commands ---

# run COMMAND...: must succeed. Leaves both streams in ./output.
run() {
  "$@" >"$scratch/output" 2>&1 || fail "exit $? from: $*"
}

# run_failing COMMAND...: must fail. Leaves its exit code in $status.
run_failing() {
  status=0
  "$@" >"$scratch/output" 2>&1 || status=$?
  ((status != 0)) || fail "success from: $*"
}

# run_json COMMAND...: must succeed. Leaves standard output alone in ./output.
run_json() {
  "$@" >"$scratch/output" || fail "exit $? from: $*"
}

# Gives a new build folder the results of CMake's compiler detection, which is then skipped.
seed_build_folder() {
  local key seed
  key=$({ cmake --version && "$CXX" --version; } | cksum)
  seed=$scenario_cache/${key%% *}
  mkdir -p "$seed" "$1/CMakeFiles"
  (
    flock 9
    [[ ! -f $seed/done ]] || exit 0
    printf 'cmake_minimum_required(VERSION 4.4)\nproject(Seed C CXX)\n' >"$seed/CMakeLists.txt"
    run cmake -S "$seed" -B "$seed/build" -GNinja
    touch "$seed/done"
  ) 9>"$seed/lock"
  cp -r "$seed"/build/CMakeFiles/[0-9]* "$1/CMakeFiles/"
  grep -E '^CMAKE_(PLATFORM_INFO_INITIALIZED|EXECUTABLE_FORMAT|STRIP|READELF|OBJDUMP|NM):' \
    "$seed/build/CMakeCache.txt" >"$1/CMakeCache.txt"
}

# configure_plain [CMAKE ARGUMENT...]: configures ./src in ./build, adding nothing of Paretest.
# Ninja is the generator unless an argument names another. $source_dir and $build_dir override
# the folders.
configure_plain() {
  local folder=${build_dir:-build}
  local -x CXX=${SCENARIO_CXX:-g++} CC CMAKE_GENERATOR=Ninja
  CC=${CXX/clang++/clang}
  CC=${CC/g++/gcc}
  [[ -d $folder ]] || seed_build_folder "$folder"
  run cmake -S "${source_dir:-src}" -B "$folder" \
    -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache "$@"
}

# configure [CMAKE ARGUMENT...]: the same, with Paretest.
configure() {
  configure_plain "-DCMAKE_PROJECT_INCLUDE=$module" "$@"
}

# build [ARGUMENT...]
build() {
  run cmake --build "${build_dir:-build}" -j2 "$@"
}

# run_ctest [ARGUMENT...]: ctest must succeed. `PARETEST_BUDGET=1s run_ctest` sets a budget.
run_ctest() {
  run ctest --test-dir "${build_dir:-build}" "$@"
}

# run_ctest_failing [ARGUMENT...]: ctest must fail.
run_ctest_failing() {
  run_failing ctest --test-dir "${build_dir:-build}" "$@"
}

# --- Assertions ---

# expect REGEX [FILE]: some line of the last output, or of FILE, matches.
expect() {
  grep -Eq -- "$1" "${2:-$scratch/output}" || fail "no line of ${2:-the output} matches: $1"
}

# expect_no REGEX [FILE]: no line matches.
expect_no() {
  [[ -f ${2:-$scratch/output} ]] || fail "no file ${2:-output}"
  ! grep -E -- "$1" "${2:-$scratch/output}" >&2 || fail "a line of ${2:-the output} matches: $1"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
  [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# expect_json FILTER [FILE]: the jq filter is true of the last output, or of FILE.
expect_json() {
  jq -e "$1" "${2:-$scratch/output}" >/dev/null || fail "not true: $1"
}

# Prints the CTest names that the last ctest started, in order.
tests_run() {
  sed -En 's/^ *Start +[0-9]+: //p' "$scratch/output"
}

# expect_ran [NAME...]: the last ctest started exactly these, in any order.
expect_ran() {
  expect_equal "$(tests_run | sort)" "$(printf '%s\n' "$@" | sort)"
}

# expect_covered FILE...: the history of the build has coverage of exactly these source files.
expect_covered() {
  run_json paretest export --json -B "${build_dir:-build}" ${build_type:+-C "$build_type"}
  local filter='[.labels[.tests[].covers[]] | sub(":[0-9]+$"; "")] | unique[]'
  expect_equal "$(jq -r "$filter" "$scratch/output")" "$(printf '%s\n' "$@" | sort)"
}

# expect_main_job: records the built cart, breaks one function, and sees only its test run and fail.
expect_main_job() {
  run_ctest
  expect_ran Cart.Adds Cart.Rounds
  replace cart.cpp '+ 50' '+ 49'
  build
  PARETEST_BUDGET=affected run_ctest_failing
  expect_ran Cart.Rounds
  replace cart.cpp '+ 49' '+ 50'
}
