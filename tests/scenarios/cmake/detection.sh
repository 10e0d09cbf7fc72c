#!/usr/bin/env bash
# Test programs are found however they link GoogleTest, and the manifest names all that they link.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'END'
function(program name)
  add_executable(${name} empty.cpp)
  target_link_libraries(${name} ${ARGN})
endfunction()
add_library(helper empty.cpp)
target_link_libraries(helper PRIVATE GTest::gtest)
add_library(project::helper ALIAS helper)
add_library(wrapper INTERFACE)
target_link_libraries(wrapper INTERFACE $<BUILD_INTERFACE:GTest::gmock_main>)
add_library(ring_a empty.cpp)
add_library(ring_b empty.cpp)
target_link_libraries(ring_a PRIVATE ring_b helper)
target_link_libraries(ring_b PRIVATE ring_a)
add_library(hides SHARED empty.cpp)
target_link_libraries(hides PRIVATE GTest::gtest)

program(yes_imported GTest::gtest_main)
program(yes_name gtest)
program(yes_flag -lgmock)
program(yes_path /usr/lib/libgtest.a)
program(yes_private project::helper)
program(yes_interface wrapper)
program(yes_ring_a ring_a)
program(yes_ring_b ring_b)
program(yes_true "$<$<AND:$<BOOL:on>,$<CONFIG:Debug>>:m;GTest::gtest>")
program(yes_whole $<LINK_LIBRARY:WHOLE_ARCHIVE,helper>)
program(yes_attached m)
program(no_tool m)
program(no_false $<$<BOOL:OFF>:GTest::gtest> optimized GTest::gmock)
program(no_undecided $<$<VERSION_LESS:2,1>:GTest::gtest>)
program(no_hidden hides)
program(no_excluded GTest::gtest)
paretest_attach(yes_attached)
paretest_exclude(no_excluded)
add_subdirectory(local)
cmake_language(DEFER CALL program yes_deferred GTest::gtest)

add_library(objects OBJECT empty.cpp)
add_library(left_out SHARED empty.cpp)
paretest_exclude(left_out)
program(yes_inputs GTest::gtest left_out found /opt/libprebuilt.a "-L/opt/more -lother")
target_sources(yes_inputs PRIVATE $<TARGET_OBJECTS:objects>)
target_precompile_headers(yes_inputs PRIVATE <vector>)
target_link_directories(yes_inputs PRIVATE /opt/lib)
target_link_options(yes_inputs PRIVATE -Wl,--version-script=/opt/exports LINKER:-T,/opt/layout)
END
write local/CMakeLists.txt <<'END'
add_library(local_wrapper STATIC IMPORTED)
set_target_properties(local_wrapper PROPERTIES
  IMPORTED_LOCATION /opt/libwrapper.a INTERFACE_LINK_LIBRARIES GTest::gtest)
add_library(local::wrapper ALIAS local_wrapper)
program(yes_local local::wrapper)
END
write empty.cpp </dev/null
write local/empty.cpp </dev/null
configure -DCMAKE_BUILD_TYPE=Debug
expect 'attached to 14 test programs; recording coverage'
expect 'no_undecided links GoogleTest only under a condition'

manifest=build/paretest/build-Debug.txt
expect_equal "$(awk -F'\t' '$1 == "target" && ($2 ~ /^yes/) != $4' $manifest)" ''

# expect_inputs TARGET REGEX...: each matches one whole link input.
expect_inputs() {
  awk -F'\t' -v name="$1" '$2 == name { gsub(";", "\n", $5); print $5 }' $manifest >inputs
  for pattern in "${@:2}"; do expect "^$pattern\$" inputs; done
}
expect_inputs yes_inputs /opt/libprebuilt.a /opt/lib/libfound.a /opt/exports /opt/layout \
  /opt/more/libother.a '.*/libleft_out.so' '.*/objects.dir/.*\.o' '.*/yes_inputs.dir/.*\.o' \
  '/.*/libgtest.a'
expect_no '\.[gp]ch$' inputs
expect_inputs yes_ring_b '.*/libring_a.a' '.*/libring_b.a' '.*/libhelper.a'
expect_inputs yes_local /opt/libwrapper.a

# The recorder is compiled once, and the listener once for programs that are alike.
write_project <<'END'
foreach(name IN ITEMS a b c d)
  add_library(lib_${name} empty.cpp)
  target_compile_definitions(lib_${name} PUBLIC HAS_${name})
  add_executable(${name} empty.cpp)
  target_link_libraries(${name} lib_${name} GTest::gtest_main)
endforeach()
target_compile_options(b PRIVATE -Wall -O1)
target_compile_definitions(lib_d PUBLIC _GLIBCXX_DEBUG)
END
configure
expect_equal "$(grep -c '^build .*/recorder.cpp.o:' build/build.ninja)" 1
expect_equal "$(grep -c '^build .*/listener.cpp.o:' build/build.ninja)" 2

# Included too late to see a subdirectory's imported library, it watches the whole program.
write_project <<END
add_subdirectory(local)
include("$module")
END
replace local/CMakeLists.txt 'program(yes_local local::wrapper)' \
  'add_executable(late empty.cpp)
   target_link_libraries(late local_wrapper GTest::gtest)'
configure_plain -UCMAKE_PROJECT_INCLUDE
expect 'any change affects all tests that link local_wrapper'
expect_inputs late '.*/build/local/late'
