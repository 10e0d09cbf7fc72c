#!/usr/bin/env bash
# Code that nothing counts, and the way that a program is linked, affect all of that program's tests
# and no others. A fresh build of a moved checkout affects none.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_library(excluded STATIC excluded.cpp)
add_library(excluded_shared SHARED excluded_shared.cpp)
paretest_exclude(excluded excluded_shared)
add_library(plugin MODULE plugin.cpp)
add_library(cases OBJECT unit.cpp)
foreach(program unit other)
  add_executable(${program} $<TARGET_OBJECTS:cases>)
  target_link_libraries(${program} GTest::gtest_main)
  add_test(NAME ${program} COMMAND ${program})
endforeach()
target_sources(other PRIVATE stand_ins.cpp)
target_link_directories(unit PRIVATE prebuilt)
target_link_libraries(unit excluded excluded_shared ${PROJECT_SOURCE_DIR}/prebuilt/libstatic.a
                      by_name shared)
target_link_options(unit PRIVATE -Wl,--wrap=nothing)
END
write excluded.cpp <<<'const char* file() { return __FILE__; } int excluded() { return "\1"[file() == 0]; }'
write excluded_shared.cpp <<<'int excluded_shared() { return 1; }'
write plugin.cpp <<<'extern "C" int plugged() { return 1; }
extern "C" const int version = 7;
int absent();
int never_run() { return 0; }'
write stand_ins.cpp <<'END'
int excluded() { return 1; }
int excluded_shared() { return 1; }
extern "C" int in_static() { return 1; }
extern "C" int in_by_name() { return 1; }
extern "C" int in_shared() { return 1; }
END
write unit.cpp <<'END'
#include <dlfcn.h>
#include <gtest/gtest.h>
int excluded(), excluded_shared();
extern "C" int in_static(), in_by_name(), in_shared();
TEST(Link, Sums) {
  EXPECT_TRUE(excluded() + excluded_shared() + in_static() + in_by_name() + in_shared() == 5);
}
TEST(Link, Loads) {
  const auto plugged = (int (*)())dlsym(dlopen("./libplugin.so", RTLD_NOW), "plugged");
  EXPECT_TRUE(plugged() == 1);
  EXPECT_TRUE(*(int*)dlsym(dlopen("./libplugin.so", RTLD_NOW), "version") == 7);
}
END

# prebuild NAME VALUE
prebuild() {
  mkdir -p src/prebuilt
  gcc -fPIC -c -x c - -o "$1.o" <<<"int in_$1(void) { return $2; }"
  if [[ $1 == shared ]]; then
    gcc -shared "$1.o" -o "src/prebuilt/lib$1.so"
  else
    ar rc "src/prebuilt/lib$1.a" "$1.o"
  fi
}
for library in static by_name shared; do prebuild "$library" 1; done
record

expect_all_of_unit() {
  expect_affected Link.{Sums,Loads}
  expect_reason Link.Sums "$1"
  undo
}

for library in static by_name shared; do
  prebuild "$library" 2
  expect_all_of_unit "depends on prebuilt/lib$library\.(a|so), which changed"
done

replace excluded.cpp '"\1"' '"\2"'
expect_all_of_unit 'libexcluded.a, which changed'

replace excluded_shared.cpp 1 2
expect_all_of_unit 'libexcluded_shared.so, which changed'

replace CMakeLists.txt wrap=nothing wrap=something
expect_all_of_unit 'link flags'

for property in 'ENABLE_EXPORTS ON' 'BUILD_RPATH /opt/plugins' 'LINK_FLAGS_DEBUG -Wl,-z,now'; do
  echo "set_property(TARGET unit PROPERTY $property)" >>src/CMakeLists.txt
  expect_all_of_unit 'link flags'
done

replace plugin.cpp 1 2
expect_affected {,other:}Link.Loads
undo

replace plugin.cpp 'version = 7' 'version = 8'
expect_affected {,other:}Link.Loads
undo

replace plugin.cpp 'return 0' 'return absent()'
expect_affected {,other:}Link.Loads
undo

mkdir elsewhere
mv src elsewhere/a-longer-name
rm -rf build
export source_dir=elsewhere/a-longer-name build_dir=elsewhere/out
configure -DCMAKE_BUILD_TYPE=Debug
expect_affected
