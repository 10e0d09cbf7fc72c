cmake_minimum_required(VERSION 4.4)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  # Added by FetchContent or add_subdirectory.
  include(cmake/self/Embed.cmake)
  list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/cmake")
  set(CMAKE_MODULE_PATH "${CMAKE_MODULE_PATH}" PARENT_SCOPE)
  return()
endif()

project(Paretest VERSION 0.1.0 DESCRIPTION "Regression test selection for CTest" LANGUAGES C CXX)

if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "Building Paretest needs GCC 16 or clang 22, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name another with -DCMAKE_CXX_COMPILER, which "
                      "a project that embeds Paretest passes in PARETEST_BUILD_OPTIONS.")
endif()

option(BUILD_TESTING "Build Paretest's own tests" ON)
option(CMAKE_COMPILE_WARNING_AS_ERROR "Treat warnings as errors" ${BUILD_TESTING})
option(CMAKE_UNITY_BUILD "Compile each folder as one unit, in a third of the time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# It takes the sources of a unity build for headers.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

set(PARETEST_SANITIZE "" CACHE STRING "Sanitizers for Paretest itself: address,undefined or thread")
if(PARETEST_SANITIZE)
  add_compile_options(-fsanitize=${PARETEST_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${PARETEST_SANITIZE})
endif()

# The parts find each other by relative paths, so the layout below the prefix is fixed. The build
# folder has the same layout.
set(CMAKE_INSTALL_BINDIR bin)
set(CMAKE_INSTALL_LIBEXECDIR libexec)

include(cmake/self/Dependencies.cmake)
add_subdirectory(runtime)
include(cmake/self/Share.cmake)
include(cmake/self/Install.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
