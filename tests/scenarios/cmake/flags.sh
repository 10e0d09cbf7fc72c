#!/usr/bin/env bash
# The plugin and the pass work with link-time optimisation, sanitizers and several configurations.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart </dev/null

build_dir=lto
SCENARIO_CXX=g++ configure -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
build
run_ctest
expect_covered cart.cpp

# A forced header is found along the include path, however the flag is given.
build_dir=forced
cp src/CMakeLists.txt plain.txt
write include/forced.h <<<'#define FORCED 1'
for flag in 'string(APPEND CMAKE_CXX_FLAGS " -include forced.h")' \
  'add_definitions(-include forced.h)'; do
  printf '%s\n' "$flag" 'include_directories(include)' >>src/CMakeLists.txt
  configure
  build
  run_ctest
  expect_ran Cart.Adds Cart.Rounds
  cp plain.txt src/CMakeLists.txt
done

# The top directory gains a flag that the tests lack, so they compile the plugin themselves.
build_dir=own
mv src inner && mkdir src && mv inner src/
write CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(Top CXX)
enable_testing()
add_subdirectory(inner)
string(APPEND CMAKE_CXX_FLAGS " --coverage")
END
configure -G 'Ninja Multi-Config' -DCMAKE_CXX_FLAGS=-fsanitize=address -DPARETEST_WHOLE_PROGRAMS=ON
expect_equal "$(grep -A3 '^build .*/paretest_listener.cpp.o:' own/CMakeFiles/impl-Debug.ninja |
  grep -c PARETEST_WHOLE_PROGRAMS)" 1
build --config Debug
run_ctest -C Debug
expect_ran Cart.Adds Cart.Rounds
build_type=Debug expect_covered inner/cart.cpp
run cmake --install own --config Release
expect_no instrumented
run cmake --install own --config Debug
expect instrumented
