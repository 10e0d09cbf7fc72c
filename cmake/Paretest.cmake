# Attaches Paretest to every GoogleTest executable of the including project. docs/cmake.md is the
# reference.
#
# Including this file only defines the settings and the paretest_* functions. The work is deferred
# to the end of the top directory, when every target is known.

include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.25)
  message(FATAL_ERROR "Paretest needs CMake 3.25 or newer; this is ${CMAKE_VERSION}.")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

include("${CMAKE_CURRENT_LIST_DIR}/module/Support.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/module/Functions.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/module/Setup.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ParetestHooks.cmake" OPTIONAL)

option(PARETEST_ENABLE "Record and select tests with Paretest" ON)
set(PARETEST_BUDGET "" CACHE STRING "The budget of a ctest run, unless the environment sets one")
set(PARETEST_DB "" CACHE STRING "The history file; empty for .paretest/history.db in the sources")
set(PARETEST_INSTRUMENT AUTO CACHE STRING "Record coverage: ON, OFF, or AUTO for Debug builds")
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _paretest_set_up)

cmake_policy(POP)
