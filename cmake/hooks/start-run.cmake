# Read by ctest, through CTestCustom.cmake, before anything else. Names the run's folder in the
# environment, and has ctest call `paretest begin` and `paretest finish` around the tests.
# No policies are set here, so conditions use only forms that mean the same under all of them.

function(_paretest_start_run folder)
  # Paretest is asking ctest for its list of tests: the project's own hooks would garble the reply.
  if(DEFINED ENV{PARETEST_LISTING})
    set(CTEST_CUSTOM_PRE_TEST "" PARENT_SCOPE)
    set(CTEST_CUSTOM_POST_TEST "" PARENT_SCOPE)
    return()
  endif()

  # The line that includes this script outlives Paretest's removal from a project.
  get_filename_component(start "${CMAKE_PARENT_LIST_FILE}" DIRECTORY)
  if(NOT EXISTS "${start}/CTestTestfile.cmake")
    return()
  endif()
  file(STRINGS "${start}/CTestTestfile.cmake" hooked REGEX "/obey-plan\\.cmake" LIMIT_COUNT 1)
  if(NOT hooked)
    return()
  endif()

  file(READ_SYMLINK /proc/self pid)
  if(NOT DEFINED ENV{PARETEST_CTEST_PID})
    string(TIMESTAMP now "%s%f" UTC)
    set(ENV{PARETEST_CTEST_PID} "${pid}")
    set(ENV{PARETEST_RUN_DIR} "${folder}/runs/${now}-${pid}")
  elseif(NOT "$ENV{PARETEST_CTEST_PID}" EQUAL pid)
    # A ctest that a test started is left alone.
    unset(ENV{PARETEST_RUN_DIR})
    return()
  endif()

  file(READ "${folder}/enabled" program)
  if(NOT EXISTS "${program}")
    message("paretest: warning: ${program} is missing, so every test runs and none is recorded\n"
            "  next: build the project, or configure it again")
    return()
  endif()

  # A dashboard script can read this file twice.
  set(before ${CTEST_CUSTOM_PRE_TEST} "\"${program}\" begin")
  set(after "\"${program}\" finish" ${CTEST_CUSTOM_POST_TEST})
  if(NOT _paretest_started)
    set(_paretest_started TRUE PARENT_SCOPE)
    set(CTEST_CUSTOM_PRE_TEST "${before}" PARENT_SCOPE)
    set(CTEST_CUSTOM_POST_TEST "${after}" PARENT_SCOPE)
  endif()
endfunction()

_paretest_start_run("${CMAKE_CURRENT_LIST_DIR}")
