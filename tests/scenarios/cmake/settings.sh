#!/usr/bin/env bash
# Which builds are instrumented, and what configuring says about it. Nothing is compiled.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart <<<'include(extra.cmake OPTIONAL)'

# Prints the flags of cart.cpp in a Ninja file.
cart_flags() {
  grep -A6 '^build .*/cart.cpp.o:' "build/${1:-build.ninja}" | grep FLAGS
}

configure_plain
cmake_files='^build .*(RERUN_CMAKE|cmake.*: phony)'
grep -Ev "$cmake_files" build/build.ninja >plain.ninja
configure -DPARETEST_ENABLE=OFF
run diff plain.ninja <(grep -Ev "$cmake_files" build/build.ninja)
[[ ! -e build/paretest && ! -e build/CTestCustom.cmake ]] || fail "files were written while off"

configure -DPARETEST_ENABLE=ON
[[ $(cart_flags) == *' -g1 -B'*/paretest/pass-* ]] || fail "flags: $(cart_flags)"
expect $'^history\t'"$scratch/src/.paretest/history.db" build/paretest/build-.txt
configure -DCMAKE_BUILD_TYPE=Debug
[[ $(cart_flags) == *'-g -B'* ]] || fail "the project's -g was not kept: $(cart_flags)"
configure -DCMAKE_BUILD_TYPE=Release
expect 'outcomes and times only, since a Release build .* -DPARETEST_INSTRUMENT=ON'
expect_equal "$(cart_flags)" '  FLAGS = -O3 -DNDEBUG'
expect_equal "$(cd build/paretest && echo build-* pass-*)" 'build-Release.txt pass-*'
configure -DPARETEST_INSTRUMENT=ON -DCMAKE_CXX_FLAGS=-fsanitize=undefined,address
expect $'^configuration\tRelease (GNU|Clang)-[0-9]+ address undefined$' \
  build/paretest/build-Release.txt
[[ $(cart_flags) == *' -g1 -B'* ]] || fail "flags: $(cart_flags)"

# uninstrumented CMAKE_CODE REGEX
uninstrumented() {
  write extra.cmake <<<"$1"
  configure -DCMAKE_CXX_FLAGS=
  expect "outcomes and times only, since .*$2"
  expect $'^why_uninstrumented\t'".*$2" build/paretest/build-Release.txt
  expect_no '/paretest/pass-' build/build.ninja
}
uninstrumented 'set(CMAKE_SYSTEM_PROCESSOR aarch64)' 'not Linux on aarch64'
uninstrumented 'target_compile_options(cart PUBLIC -m32)' 'does not support -m32'
uninstrumented 'target_compile_options(unit PRIVATE -fsanitize=memory)' MemorySanitizer
expect_no listener build/build.ninja

rm -r build
write extra.cmake <<<'target_compile_options(cart PRIVATE $<$<CONFIG:RelWithDebInfo>:-flto=thin>)'
SCENARIO_CXX=clang++ configure -G 'Ninja Multi-Config'
expect 'recording coverage in Debug, otherwise'
[[ $(cart_flags CMakeFiles/impl-Debug.ninja) == *-B*-fno-integrated-as* ]] || fail "Debug lacks it"
[[ $(cart_flags CMakeFiles/impl-Release.ninja) != *-B* ]] || fail "Release is instrumented"
configure -DPARETEST_INSTRUMENT=ON
expect 'recording coverage in Debug, Release, otherwise'
expect $'^why_uninstrumented\t.*link-time' build/paretest/build-RelWithDebInfo.txt

# Someone else's subproject does not switch Paretest on.
rm -r build src/extra.cmake
mkdir outer
cat >outer/CMakeLists.txt <<END
cmake_minimum_required(VERSION 4.4)
project(Outer CXX)
add_subdirectory(../src inner)
END
replace CMakeLists.txt 'enable_testing()' "enable_testing()
  include(\"$module\")
  paretest_pin(Cart.Adds)"
source_dir=outer configure_plain
expect 'inactive, since Scenario is a subproject'
[[ ! -e build/paretest ]] || fail "the subproject set Paretest up"
source_dir=outer configure_plain -DPARETEST_ENABLE=ON
expect 'attached to 1 test program'

# Root writes anywhere, unless it gives up that right.
rm -r build
configure_plain
chmod a-w src
as_user=()
((EUID != 0)) || as_user=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
run "${as_user[@]}" cmake build
expect "sources are read-only, so the history is $scratch/build/.paretest/history.db"
