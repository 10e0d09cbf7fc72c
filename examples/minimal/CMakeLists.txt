cmake_minimum_required(VERSION 4.4)
project(Minimal CXX)

find_package(Paretest REQUIRED)
include(Paretest)

add_library(leap_year leap_year.cpp)

enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(leap_year_test leap_year_test.cpp)
target_link_libraries(leap_year_test PRIVATE leap_year GTest::gtest_main)
gtest_discover_tests(leap_year_test)
