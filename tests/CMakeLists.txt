find_package(GTest REQUIRED)

# One test program per folder of unit/, linked to the library of the same name.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" unit/*)
foreach(folder IN LISTS folders)
  if(NOT TARGET paretest_${folder})
    continue()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS "unit/${folder}/*.cpp")
  add_executable(${folder}_test ${sources})
  target_compile_options(${folder}_test PRIVATE -O0)
  target_include_directories(${folder}_test PRIVATE unit)
  target_link_libraries(${folder}_test PRIVATE paretest_${folder} GTest::gtest_main)
  add_test(NAME unit/${folder} COMMAND ${folder}_test)
endforeach()

add_executable(spool_tool tools/spool_tool.cpp)
target_compile_options(spool_tool PRIVATE -O0)
target_link_libraries(spool_tool PRIVATE paretest_spool nlohmann_json::nlohmann_json)

add_executable(program_tool tools/program_tool.cpp)
target_compile_options(program_tool PRIVATE -O0)
target_link_libraries(program_tool PRIVATE paretest_program paretest_spool)

# fuzz/<folder>_fuzzer.cpp, built on request with clang and CXXFLAGS=-fsanitize=fuzzer-no-link.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzzer.cpp)
foreach(source IN LISTS fuzzers)
  get_filename_component(fuzzer "${source}" NAME_WE)
  string(REGEX REPLACE "_fuzzer$" "" folder "${fuzzer}")
  add_executable(${fuzzer} EXCLUDE_FROM_ALL "${source}")
  target_include_directories(${fuzzer} PRIVATE unit)
  target_link_libraries(${fuzzer} PRIVATE paretest_${folder} -fsanitize=fuzzer)
endforeach()

# One test per script of scenarios/. Each drives real cmake and ctest in a scratch folder.
file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*/*.sh)
foreach(scenario IN LISTS scenarios)
  file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${scenario}")
  string(REGEX REPLACE "\\.sh$" "" name "${name}")
  add_test(NAME ${name} COMMAND bash "${scenario}")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "PARETEST_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 900)
endforeach()

add_executable(long_history EXCLUDE_FROM_ALL benchmarks/ledger/long_history.cpp)
target_link_libraries(long_history PRIVATE paretest_history)

# The peer of benchmarks/selection, built on request.
find_package(pagmo CONFIG QUIET)
if(pagmo_FOUND)
  add_executable(pagmo_front EXCLUDE_FROM_ALL benchmarks/selection/pagmo_front.cpp)
  target_link_libraries(pagmo_front PRIVATE paretest_problem_file Pagmo::pagmo)
  target_compile_options(pagmo_front PRIVATE -Wno-cpp) # pagmo includes <ciso646>.
endif()

add_executable(churn_code EXCLUDE_FROM_ALL benchmarks/churn_code.cpp)
target_link_libraries(churn_code PRIVATE paretest_history)

add_executable(make_fixture EXCLUDE_FROM_ALL tools/make_fixture.cpp)
target_compile_options(make_fixture PRIVATE -O0)
target_include_directories(make_fixture PRIVATE unit)
target_link_libraries(make_fixture PRIVATE paretest_history)
set_source_files_properties(unit/history/format_test.cpp PROPERTIES
  COMPILE_DEFINITIONS "PARETEST_TESTS_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
