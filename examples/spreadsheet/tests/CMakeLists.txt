find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(unit address_test.cpp calendar_test.cpp csv_test.cpp statistics_test.cpp)
target_link_libraries(unit PRIVATE sheet GTest::gtest_main)
gtest_discover_tests(unit)

add_executable(engine formula_test.cpp sheet_test.cpp)
target_link_libraries(engine PRIVATE sheet GTest::gtest_main)
gtest_discover_tests(engine)

# A test that is not GoogleTest's.
add_test(NAME Tool.TotalsAnInvoice COMMAND recalculate "${CMAKE_CURRENT_SOURCE_DIR}/invoice.csv")
set_tests_properties(Tool.TotalsAnInvoice PROPERTIES PASS_REGULAR_EXPRESSION "Total,,,47.5")
paretest_inputs(Tool.TotalsAnInvoice FILES invoice.csv)
