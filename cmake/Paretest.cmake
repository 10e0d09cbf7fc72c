# Attaches Paretest to every GoogleTest executable of the including project. docs/cmake.md is the
# reference.
#
# Including this file only defines the settings and the paretest_* functions. The work is deferred
# to the end of the top directory, when every target is known: see module/Setup.cmake.

if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR "Paretest needs CMake 4.4 or newer, and this is ${CMAKE_VERSION}.")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 4.4)

if(NOT COMMAND _paretest_activate)
  include("${CMAKE_CURRENT_LIST_DIR}/ParetestHooks.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/Directories.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/Expressions.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/Functions.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/Instrument.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/LinkGraph.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/Manifest.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/Plugin.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/Setup.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/Sources.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/module/Toolchain.cmake")
endif()
_paretest_activate()

cmake_policy(POP)
