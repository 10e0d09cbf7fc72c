# One static library per folder. A folder may use only those that it names.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")

# Builds every source of `folder` but main.cpp into paretest_<folder>, linked to the other arguments.
function(_paretest_add_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(paretest_${folder} STATIC ${sources})
  target_include_directories(paretest_${folder} PUBLIC "${PROJECT_SOURCE_DIR}/runtime")
  target_link_libraries(paretest_${folder} PUBLIC ${ARGN})
endfunction()

_paretest_add_folder(support fmt::fmt PkgConfig::xxhash Threads::Threads)

_paretest_add_folder(selection paretest_support Boost::headers)
# Fused multiply-adds round differently, and results must be the same on every processor.
target_compile_options(paretest_selection PRIVATE -ffp-contract=off $<$<NOT:$<CONFIG:Debug>>:-O3>)

_paretest_add_folder(problem_file paretest_selection nlohmann_json::nlohmann_json)

_paretest_add_folder(project paretest_support)

_paretest_add_folder(instrument paretest_support Boost::headers)

# The pass starts once for each source file, and runs as a copy in the user's build folder.
add_executable(paretest-as instrument/main.cpp)
target_link_libraries(paretest-as PRIVATE paretest_instrument)
target_link_options(paretest-as PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(paretest-as PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/paretest")

_paretest_add_folder(program paretest_instrument PkgConfig::elf PkgConfig::dw)

_paretest_add_folder(spool paretest_support)
target_include_directories(paretest_spool PUBLIC "${PROJECT_SOURCE_DIR}/plugin")

_paretest_add_folder(recording paretest_program paretest_project paretest_spool)

_paretest_add_folder(ctest paretest_project paretest_spool nlohmann_json::nlohmann_json)

_paretest_add_folder(history paretest_recording SQLiteCpp PkgConfig::zstd)

_paretest_add_folder(planning paretest_ctest paretest_history paretest_selection)

_paretest_add_folder(ingest paretest_planning)

_paretest_add_folder(junit paretest_history pugixml::pugixml)

_paretest_add_folder(backtest paretest_history paretest_selection)

_paretest_add_folder(report paretest_backtest paretest_planning)
include(report/EmbedPage.cmake)

_paretest_add_folder(cli paretest_ingest paretest_problem_file paretest_report paretest_junit)

add_executable(paretest cli/main.cpp)
target_link_libraries(paretest PRIVATE paretest_cli CLI11::CLI11)
target_compile_definitions(paretest PRIVATE PARETEST_VERSION="${PROJECT_VERSION}")
