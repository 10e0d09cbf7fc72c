# The public functions.

function(paretest_attach)
  set_property(GLOBAL APPEND PROPERTY _paretest_attached ${ARGN})
endfunction()

function(paretest_exclude)
  set_property(GLOBAL APPEND PROPERTY _paretest_excluded ${ARGN})
endfunction()

function(paretest_pin)
  foreach(pattern IN LISTS ARGN)
    set_property(GLOBAL APPEND_STRING PROPERTY _paretest_declarations "pin\t${pattern}\n")
  endforeach()
endfunction()

function(paretest_inputs pattern)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" FILES)
  foreach(path IN LISTS arg_FILES)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    set_property(GLOBAL APPEND_STRING PROPERTY _paretest_declarations
      "input\t${pattern}\t${path}\n")
  endforeach()
endfunction()

function(paretest_weight weight)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" PATHS)
  foreach(path IN LISTS arg_PATHS)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
    set_property(GLOBAL APPEND_STRING PROPERTY _paretest_declarations
      "weight\t${weight}\t${path}\n")
  endforeach()
endfunction()
