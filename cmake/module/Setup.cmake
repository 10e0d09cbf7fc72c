# The module's two moments: its inclusion, and the end of the top directory.
#
# The functions that _paretest_set_up calls read these variables of its scope:
#   paretest_folder        <build>/paretest
#   paretest_prefix        where Paretest is installed or built
#   paretest_directories   every source directory
#   paretest_targets       every target that compiles something, before the plugin's are added
#   paretest_configs       every configuration, with "-" for an empty build type
#   paretest_config        the only configuration, or "?" if there are several

# Declares the settings and arranges the set-up, once. Someone else's subproject does neither,
# unless PARETEST_ENABLE is already on.
function(_paretest_activate)
  get_property(active GLOBAL PROPERTY _paretest_active)
  if(active)
    return()
  endif()
  if(PROJECT_SOURCE_DIR AND NOT PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR
     AND NOT PARETEST_ENABLE)
    if(NOT DEFINED PARETEST_ENABLE)
      message(STATUS "Paretest: inactive, since ${PROJECT_NAME} is a subproject; "
                     "-DPARETEST_ENABLE=ON applies it to the whole build")
    endif()
    return()
  endif()
  set_property(GLOBAL PROPERTY _paretest_active TRUE)

  option(PARETEST_ENABLE "Record and select tests with Paretest" ON)
  set(PARETEST_BUDGET "" CACHE STRING "The budget of a ctest run, unless the environment sets one")
  set(PARETEST_DB "" CACHE FILEPATH "The history; empty for .paretest/history.db in the sources")
  set(PARETEST_INSTRUMENT AUTO CACHE STRING "Record coverage: ON, OFF, or AUTO for Debug builds")
  set(PARETEST_REGISTER "" CACHE STRING "Test programs that the project does not give to ctest")
  option(PARETEST_WHOLE_PROGRAMS "Never choose among the cases of one CTest test" OFF)
  option(PARETEST_SHARE_PLUGIN "Compile the plugin once for test programs with like flags" ON)
  mark_as_advanced(PARETEST_WHOLE_PROGRAMS PARETEST_SHARE_PLUGIN)

  if(PARETEST_ENABLE)
    _paretest_watch_directories()
  endif()
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _paretest_wait_for_turn 20)
endfunction()

# Lets the calls that the project deferred go first, since they may add targets. Another tool may
# wait in the same way, so this gives way only so many times.
function(_paretest_wait_for_turn patience)
  cmake_language(DEFER GET_CALL_IDS waiting)
  if(waiting AND patience GREATER 0)
    math(EXPR patience "${patience} - 1")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _paretest_wait_for_turn ${patience})")
    return()
  endif()
  if(PARETEST_ENABLE AND NOT CMAKE_CXX_COMPILER_LOADED)
    cmake_language(DEFER CALL _paretest_borrow_cxx)
  endif()
  if(PARETEST_ENABLE AND PARETEST_REGISTER)
    # It has no effect inside a function.
    cmake_language(DEFER CALL enable_testing)
  endif()
  cmake_language(DEFER CALL _paretest_set_up)
endfunction()

# A C project often enables C++ only for its tests, but the plugin's targets belong to the top
# directory. A deferred call cannot enable a language, so this copies its variables.
function(_paretest_borrow_cxx)
  _paretest_list_directories(directories)
  foreach(directory IN LISTS directories)
    get_directory_property(loaded DIRECTORY "${directory}" DEFINITION CMAKE_CXX_COMPILER_LOADED)
    if(loaded)
      get_property(variables DIRECTORY "${directory}" PROPERTY VARIABLES)
      list(FILTER variables INCLUDE REGEX "^_?CMAKE_.*CXX")
      foreach(variable IN LISTS variables)
        get_directory_property(value DIRECTORY "${directory}" DEFINITION ${variable})
        set(${variable} "${value}" PARENT_SCOPE)
      endforeach()
      return()
    endif()
  endforeach()
endfunction()

function(_paretest_set_up)
  set(paretest_folder "${CMAKE_BINARY_DIR}/paretest")
  if(NOT PARETEST_ENABLE)
    file(REMOVE "${paretest_folder}/enabled")
    _paretest_remove_stale("build-*.txt")
    return()
  endif()
  if(COMMAND _paretest_build_embedded)
    _paretest_build_embedded(paretest_prefix)
  else()
    get_filename_component(paretest_prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../.."
                           ABSOLUTE)
  endif()
  _paretest_require_file(program bin/paretest)
  _paretest_list_configs(paretest_configs paretest_config)
  _paretest_list_directories(paretest_directories)
  _paretest_list_targets(paretest_targets)
  _paretest_check_named_targets()

  # Everything is read before anything is changed.
  _paretest_inspect_toolchain()
  foreach(target IN LISTS paretest_targets)
    _paretest_classify_sources(${target})
  endforeach()
  _paretest_walk_links()
  _paretest_find_tests(tests)

  _paretest_register(${tests})
  _paretest_attach_plugin(${tests})
  _paretest_instrument()
  _paretest_write_manifests()
  _paretest_install_hooks("${program}" ${paretest_directories})
  _paretest_report(${tests})
endfunction()

# Makes a CTest test of each program in PARETEST_REGISTER, which must be among the test programs
# ARGN.
function(_paretest_register)
  foreach(name IN LISTS PARETEST_REGISTER)
    if(NOT name IN_LIST ARGN)
      message(FATAL_ERROR "Paretest: PARETEST_REGISTER names '${name}', which is no GoogleTest "
                          "program. Turn the project's tests on, or name some of: ${ARGN}")
    elseif(NOT TEST ${name})
      get_property(folder TARGET ${name} PROPERTY BINARY_DIR)
      add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${folder}")
    endif()
  endforeach()
endfunction()

# Sets `out` to the full path of one of Paretest's own files.
function(_paretest_require_file out relative_path)
  set(path "${paretest_prefix}/${relative_path}")
  if(NOT EXISTS "${path}")
    message(FATAL_ERROR "Paretest: ${path} is missing. Build or install Paretest, and include the "
                        "module that `paretest cmake-module` names.")
  endif()
  set(${out} "${path}" PARENT_SCOPE)
endfunction()

# Deletes what matches `pattern` in <build>/paretest, except the names ARGN.
function(_paretest_remove_stale pattern)
  _paretest_glob(names "${paretest_folder}" "${pattern}")
  list(REMOVE_ITEM names ${ARGN})
  foreach(name IN LISTS names)
    file(REMOVE_RECURSE "${paretest_folder}/${name}")
  endforeach()
endfunction()

function(_paretest_list_configs out_all out_only)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configs "-")
  if(multi_config)
    set(configs ${CMAKE_CONFIGURATION_TYPES})
  elseif(NOT "${CMAKE_BUILD_TYPE}" STREQUAL "")
    set(configs "${CMAKE_BUILD_TYPE}")
  endif()
  set(${out_all} "${configs}" PARENT_SCOPE)
  if(configs MATCHES ";")
    set(configs "?")
  endif()
  set(${out_only} "${configs}" PARENT_SCOPE)
endfunction()

# Says in one line what the build will record.
function(_paretest_report)
  list(LENGTH ARGN count)
  set(line "Paretest: attached to ${count} test programs")
  if(count EQUAL 1)
    set(line "Paretest: attached to 1 test program")
  endif()
  _paretest_instrumented_configs(instrumented)
  list(GET paretest_configs 0 first)
  get_property(why GLOBAL PROPERTY _paretest_why_uninstrumented_${first})
  if(instrumented STREQUAL paretest_configs)
    string(APPEND line "; recording coverage")
  elseif(NOT instrumented STREQUAL "")
    list(JOIN instrumented ", " instrumented)
    string(APPEND line "; recording coverage in ${instrumented}, otherwise outcomes and times only")
  else()
    string(APPEND line "; recording outcomes and times only, since ${why}")
  endif()
  message(STATUS "${line}")

  _paretest_list_test_folders(folders)
  if(folders AND NOT folders STREQUAL CMAKE_BINARY_DIR)
    list(JOIN folders ", " folders)
    message(STATUS "Paretest: the top directory does not enable testing, so run ctest in "
                   "${folders}")
  elseif(NOT folders AND count GREATER 0)
    message(STATUS "Paretest: the project gives ctest no tests; to run its test programs, "
                   "configure with \"-DPARETEST_REGISTER=${ARGN}\"")
  endif()
endfunction()
