# Writes <build>/paretest/build-<config>.txt, from which the paretest program learns about the
# build. runtime/project/build.cpp reads it, and describes the format.

function(_paretest_write_manifests)
  _paretest_choose_history(history)
  foreach(setting IN ITEMS PARETEST_BUDGET PARETEST_DB)
    if("${${setting}}" MATCHES "[\t\r\n]")
      message(FATAL_ERROR "Paretest: ${setting} holds a tab or a line break. Remove it.")
    endif()
  endforeach()
  get_property(declarations GLOBAL PROPERTY _paretest_declarations)
  _paretest_list_not_product(not_product)
  list(TRANSFORM not_product REPLACE ".+" "not_product\t\\0\n")
  list(JOIN not_product "" not_product)
  _paretest_list_test_folders(test_folders)
  list(TRANSFORM test_folders REPLACE ".+" "test_folder\t\\0\n")
  list(JOIN test_folders "" test_folders)
  string(CONCAT facts
    "source_root\t${CMAKE_SOURCE_DIR}\n"
    "build_root\t${CMAKE_BINARY_DIR}\n"
    "ctest\t${CMAKE_CTEST_COMMAND}\n"
    "history\t${history}\n"
    "budget\t${PARETEST_BUDGET}\n"
    "${test_folders}${declarations}${not_product}")
  _paretest_escape(facts "${facts}")
  _paretest_describe_targets(targets)

  set(names "")
  foreach(config IN LISTS paretest_configs)
    get_property(configuration GLOBAL PROPERTY _paretest_configuration_${config})
    get_property(why GLOBAL PROPERTY _paretest_why_uninstrumented_${config})
    _paretest_config_condition(when "${config}")
    string(REGEX REPLACE "^-$" "" build_type "${config}")
    string(CONCAT content
      "format\t1\n"
      "build_type\t${build_type}\n"
      "configuration\t${configuration}\n"
      "why_uninstrumented\t${why}\n"
      "${facts}${targets}")
    file(GENERATE OUTPUT "${paretest_folder}/build-${build_type}.txt" CONTENT "${content}"
         CONDITION "${when}")
    list(APPEND names "build-${build_type}.txt")
  endforeach()
  _paretest_remove_stale("build-*.txt" ${names})
endfunction()

function(_paretest_choose_history out)
  if(NOT "${PARETEST_DB}" STREQUAL "")
    cmake_path(ABSOLUTE_PATH PARETEST_DB BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" NORMALIZE
               OUTPUT_VARIABLE history)
    set(${out} "${history}" PARENT_SCOPE)
    return()
  endif()
  set(history "${CMAKE_SOURCE_DIR}/.paretest/history.db")
  set(folder "${CMAKE_SOURCE_DIR}/.paretest")
  if(NOT EXISTS "${folder}")
    set(folder "${CMAKE_SOURCE_DIR}")
  endif()
  execute_process(COMMAND test -w "${folder}" RESULT_VARIABLE read_only)
  if(read_only)
    set(history "${CMAKE_BINARY_DIR}/.paretest/history.db")
    message(STATUS "Paretest: the sources are read-only, so the history is ${history}; "
                   "set PARETEST_DB to keep it when the build is deleted")
  endif()
  set(${out} "${history}" PARENT_SCOPE)
endfunction()

# Sets `out` to a line for each executable and shared library.
function(_paretest_describe_targets out)
  _paretest_plugin_condition(has_plugin)
  set(lines "")
  set(all_unseen "")
  foreach(target IN LISTS paretest_targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(NOT type MATCHES "^(EXECUTABLE|SHARED|MODULE)")
      continue()
    endif()
    get_property(is_test GLOBAL PROPERTY _paretest_is_test_${target})
    set(has_listener 0)
    if(is_test)
      set(has_listener "${has_plugin}")
    endif()
    _paretest_link_inputs(inputs ${target} ${CMAKE_MATCH_1})
    _paretest_facts(unseen ${target} unseen)
    if(unseen)
      list(APPEND inputs "$<TARGET_FILE:${target}>")
      list(APPEND all_unseen ${unseen})
    endif()
    string(APPEND lines "target\t${target}\t$<TARGET_FILE:${target}>\t${has_listener}\t${inputs}\n")
  endforeach()
  if(all_unseen)
    list(REMOVE_DUPLICATES all_unseen)
    list(JOIN all_unseen ", " all_unseen)
    message(STATUS "Paretest: any change affects all tests that link ${all_unseen}, whose files "
                   "are unknown; for imported targets, include(Paretest) before add_subdirectory")
  endif()
  set(${out} "${lines}" PARENT_SCOPE)
endfunction()

# Sets `out` to the flags and files of a target's link. `kind` is EXECUTABLE, SHARED or MODULE.
function(_paretest_link_inputs out target kind)
  get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
  string(REPLACE EXECUTABLE EXE kind ${kind})
  _paretest_directory_flags(flags "${directory}" CMAKE_${kind}_LINKER_FLAGS ${paretest_configs})
  _paretest_directory_flags(libraries "${directory}" CMAKE_CXX_STANDARD_LIBRARIES)
  separate_arguments(flags UNIX_COMMAND "${flags} ${libraries}")
  get_property(facts GLOBAL PROPERTY "_paretest_facts_link of ${target}")
  _paretest_add_link_options("${flags}")
  set_property(GLOBAL PROPERTY "_paretest_facts_link of ${target}" "${facts}")

  _paretest_facts(inputs ${target} input)
  _paretest_facts(names ${target} library)
  _paretest_facts(folders ${target} folder)
  foreach(name IN LISTS names)
    _paretest_find_library(files "${name}" ${folders})
    list(APPEND inputs ${files})
  endforeach()
  set(${out} "${inputs}" PARENT_SCOPE)
endfunction()

# Sets `out` to the files that -l<name> may mean: any in the folders ARGN, where it may yet be
# built, and a static library in the compiler's own folders that has no shared one beside it.
function(_paretest_find_library out name)
  string(REGEX REPLACE "^:?lib(.*)\\.(a|so)$" "\\1" name "${name}")
  set(files "")
  foreach(folder IN LISTS ARGN)
    list(APPEND files "${folder}/lib${name}.a" "${folder}/lib${name}.so")
  endforeach()
  foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES ITEMS /usr/local/lib)
    if(EXISTS "${folder}/lib${name}.so")
      break()
    elseif(EXISTS "${folder}/lib${name}.a")
      list(APPEND files "${folder}/lib${name}.a")
      break()
    endif()
  endforeach()
  set(${out} "${files}" PARENT_SCOPE)
endfunction()
