# Read by ctest ahead of every folder's tests. If `paretest begin` wrote a plan for this run, tests
# that it leaves out are never registered, and the others get their order and launch tag.
#
# The plan sets, for a test NAME:
#   _paretest_drop_NAME  to leave it out
#   _paretest_cost_NAME  to its COST, by which ctest orders tests
#   _paretest_tag_NAME   to its launch tag, if its command line does not identify it
# and _paretest_override_costs if the project's own COST properties must be overridden.

if(_paretest_plan_read OR DEFINED ENV{PARETEST_LISTING})
  return()
endif()
set(_paretest_plan_read TRUE)

if(NOT DEFINED ENV{PARETEST_CTEST_PID} AND DEFINED ENV{PARETEST_BUDGET})
  message("paretest: warning: ctest did not read Paretest's line in CTestCustom.cmake, so every "
          "test runs and none is recorded\n  next: run `paretest doctor` in the build folder")
endif()
if(NOT DEFINED ENV{PARETEST_RUN_DIR} OR NOT EXISTS "$ENV{PARETEST_RUN_DIR}/plan.cmake")
  return()
endif()
include("$ENV{PARETEST_RUN_DIR}/plan.cmake")

# Code that passes a function's `count` arguments on unchanged. ARGV would lose empty arguments and
# split those with semicolons.
function(_paretest_forwarding count)
  set(code "")
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(APPEND code " \"\${ARGV${index}}\"")
  endforeach()
  set(_paretest_arguments "${code}" PARENT_SCOPE)
endfunction()

function(add_test)
  if(DEFINED "_paretest_drop_${ARGV0}")
    return()
  endif()
  _paretest_forwarding(${ARGC})
  cmake_language(EVAL CODE "_add_test(${_paretest_arguments})")

  set(variable "_paretest_cost_${ARGV0}")
  if(DEFINED "${variable}")
    set_tests_properties("${ARGV0}" PROPERTIES COST "${${variable}}")
  endif()
  set(variable "_paretest_tag_${ARGV0}")
  if(DEFINED "${variable}")
    set_tests_properties("${ARGV0}" PROPERTIES
      ENVIRONMENT_MODIFICATION "PARETEST_LAUNCH=set:${${variable}}")
  endif()
endfunction()

if(_paretest_override_costs)
  function(set_tests_properties)
    _paretest_forwarding(${ARGC})
    cmake_language(EVAL CODE "_set_tests_properties(${_paretest_arguments})")
    math(EXPR last "${ARGC} - 1")
    foreach(index RANGE ${last})
      set(variable "_paretest_cost_${ARGV${index}}")
      if(DEFINED "${variable}")
        _set_tests_properties("${ARGV${index}}" PROPERTIES COST "${${variable}}")
      endif()
    endforeach()
  endfunction()
endif()
