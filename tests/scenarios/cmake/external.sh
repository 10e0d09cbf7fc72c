#!/usr/bin/env bash
# Where an ExternalProject brings GoogleTest during the build, the listener waits for its headers.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart </dev/null
write CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(External CXX)
enable_testing()
add_subdirectory(part)
END
write part/CMakeLists.txt <<'END'
include(ExternalProject)
set(prefix "${CMAKE_BINARY_DIR}/fetched")
set(archives "${prefix}/libgtest_main.a" "${prefix}/libgtest.a")
find_library(gtest_file libgtest.a REQUIRED)
find_library(main_file libgtest_main.a REQUIRED)
find_path(headers gtest/gtest.h REQUIRED)
ExternalProject_Add(fetch SOURCE_DIR "${CMAKE_SOURCE_DIR}" CONFIGURE_COMMAND "" INSTALL_COMMAND ""
  BUILD_COMMAND ${CMAKE_COMMAND} -E copy_directory "${headers}/gtest" "${prefix}/gtest"
  COMMAND ${CMAKE_COMMAND} -E copy "${gtest_file}" "${main_file}" "${prefix}"
  BUILD_BYPRODUCTS ${archives})
include_directories("${prefix}")

add_library(imported INTERFACE IMPORTED)
add_library(interface INTERFACE)
add_library(cart ../cart.cpp)
add_executable(unit ../test.cpp)
target_link_libraries(unit cart interface imported ${archives})
add_dependencies(${WAITING} fetch)
add_test(NAME unit COMMAND unit)

# A listener shared with `unit` would have to wait for this program, which needs the listener.
add_executable(maker EXCLUDE_FROM_ALL ../test.cpp)
target_link_libraries(maker cart interface imported ${archives})
add_custom_target(data COMMAND maker)
if(WITH_DATA)
  add_dependencies(unit data)
endif()
END

for waiting in unit cart interface imported; do
  configure -DWAITING=$waiting
  expect '^build cmake_object_order_depends_target_paretest_listener.*fetch' build/build.ninja
done
configure -DWITH_DATA=ON
configure -DWITH_DATA=OFF
build
run ninja -C build -t deps
sed -n '/listener.cpp.o:/,/^$/p' output >listener_headers
expect 'fetched/gtest/gtest.h' listener_headers
run_ctest
expect_covered cart.cpp
