# A small spreadsheet engine with a command-line tool. examples/demo walks through it.

cmake_minimum_required(VERSION 4.4)
project(Spreadsheet CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(Paretest REQUIRED)
include(Paretest)

add_library(sheet
  src/address.cpp src/calendar.cpp src/csv.cpp src/formula.cpp src/functions.cpp src/sheet.cpp
  src/statistics.cpp)
target_include_directories(sheet PUBLIC include)

add_executable(recalculate tools/recalculate.cpp)
target_link_libraries(recalculate PRIVATE sheet)

enable_testing()
add_subdirectory(tests)
