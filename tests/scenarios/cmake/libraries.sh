#!/usr/bin/env bash
# Every kind of library is recorded in a demanding project: Make, spaces in paths, a top directory
# that has only C, unity builds, a precompiled header, -Werror, clang-tidy and an installed export.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(Kinds C)
enable_testing()
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)
add_library(static STATIC static.c)
add_library(object OBJECT object.c)
add_library(shared SHARED shared.c)
target_link_options(shared PRIVATE -Wl,--no-undefined)
add_library(module MODULE module.c)
add_library(excluded STATIC excluded.c)
add_library(vendored STATIC vendor/vendored.c)
paretest_exclude(excluded)
add_executable(tool tool.c)
target_link_libraries(tool static shared)
add_subdirectory(tests)
install(TARGETS static shared tool unit EXPORT kinds)
install(EXPORT kinds DESTINATION cmake)
END
for kind in static object shared module excluded vendor/vendored; do
  write "$kind.c" <<<"int from_${kind#*/}(void) { return 1; }"
done
write tool.c <<<'int from_static(void), from_shared(void);
int main(void) { return from_static() - from_shared(); }'
write header.h <<<'inline int from_header() { return 1; }'
write tests/CMakeLists.txt <<'END'
enable_language(CXX)
string(APPEND CMAKE_CXX_FLAGS " -fno-exceptions -fno-rtti")
set(CMAKE_CXX_STANDARD 11)
find_package(GTest CONFIG REQUIRED)
add_executable(unit test.cpp)
target_link_libraries(unit static object shared excluded vendored GTest::gtest_main)
target_compile_definitions(unit PRIVATE MODULE="$<TARGET_FILE:module>")
target_precompile_headers(unit PRIVATE <dlfcn.h>)
add_dependencies(unit module)
add_test(NAME unit COMMAND unit)
END
write tests/test.cpp <<'END'
#include <gtest/gtest.h>
#include "../header.h"
extern "C" int from_static(), from_object(), from_shared(), from_excluded(), from_vendored();
TEST(Kinds, Linked) { EXPECT_EQ(from_static() + from_object() + from_shared() + from_header(), 4); }
TEST(Kinds, Foreign) { EXPECT_EQ(from_excluded() + from_vendored(), 2); }
TEST(Kinds, Loaded) {
  void* function = dlsym(dlopen(MODULE, RTLD_NOW), "from_module");
  EXPECT_EQ(reinterpret_cast<int (*)()>(function)(), 1);
}
END
# Stands in for clang-tidy, and notes what it is given.
printf '#!/bin/sh\necho "$*" >>"%s/linted"\n' "$scratch" >tidy
chmod +x tidy
mv src 'my sources'
ln -s 'my sources' src
source_dir='my sources' build_dir='my build'

configure -G 'Unix Makefiles' -DCMAKE_CXX_CLANG_TIDY="$scratch/tidy"
build
expect_no 'warning'
expect unit.dir linted
expect_no 'plugin/' linted
run 'my build/tool'
run_ctest
expect_covered header.h module.c object.c shared.c static.c

PARETEST_BUDGET=affected run_ctest
expect_ran
# Code that does not count as coverage is still watched.
for file in vendor/vendored.c excluded.c; do
  replace $file 'return 1' 'return 2'
  build
  PARETEST_BUDGET=affected run_ctest_failing
  replace $file 'return 2' 'return 1'
  build
  run_ctest
done

run cmake --install 'my build' --prefix installed
expect 'this build is instrumented'
run_failing grep -ri paretest_ installed/cmake
run cc src/tool.c installed/lib/lib{static.a,shared.so} -o consumer
LD_LIBRARY_PATH=installed/lib run ./consumer
