cmake_minimum_required(VERSION 4.4)
project(Kernels CXX)

set(CMAKE_CXX_STANDARD 17)
enable_testing()
find_package(GTest REQUIRED)
find_package(Threads REQUIRED)

add_executable(kernels kernels.cpp)
target_link_libraries(kernels PRIVATE GTest::gtest_main Threads::Threads)
add_test(NAME kernels COMMAND kernels)
