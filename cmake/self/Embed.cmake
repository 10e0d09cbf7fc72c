# Paretest as a subdirectory of another project.
#
# It adds no target there. Its programs must run on this machine at full speed, whatever flags,
# sanitizers and toolchain the project has, and the assembler pass must exist before anything is
# compiled. So they are made by a build of their own, at the end of the project's configure step,
# and only if the module is then in use.

set_property(GLOBAL PROPERTY _paretest_embedded_source "${CMAKE_CURRENT_SOURCE_DIR}")
set_property(GLOBAL PROPERTY _paretest_embedded_build "${CMAKE_CURRENT_BINARY_DIR}/host")

# Brings that build up to date, and sets `out_prefix` to its folder.
function(_paretest_build_embedded out_prefix)
  get_property(source GLOBAL PROPERTY _paretest_embedded_source)
  get_property(build GLOBAL PROPERTY _paretest_embedded_build)
  set(generator "Unix Makefiles")
  set(options -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Release)
  if(CMAKE_GENERATOR MATCHES "^Ninja")
    set(generator Ninja)
    list(APPEND options "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
  endif()
  if(NOT CMAKE_CROSSCOMPILING)
    foreach(variable IN ITEMS CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_PREFIX_PATH)
      if(${variable})
        string(REPLACE ";" "\\;" value "${${variable}}")
        list(APPEND options "-D${variable}=${value}")
      endif()
    endforeach()
  endif()
  cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
  if("$ENV{CMAKE_BUILD_PARALLEL_LEVEL}" GREATER 0)
    set(jobs "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}")
  endif()

  if(NOT EXISTS "${build}/bin/paretest")
    message(STATUS "Paretest: building its programs in ${build}, which takes a few minutes once")
  endif()
  _paretest_run_cmake(-S "${source}" -B "${build}" -G "${generator}" "${options}"
                      ${PARETEST_BUILD_OPTIONS})
  _paretest_run_cmake(--build "${build}" --parallel ${jobs})
  set(${out_prefix} "${build}" PARENT_SCOPE)
endfunction()

# Runs cmake without the environment variables that are meant for the project.
function(_paretest_run_cmake)
  set(variables CC CFLAGS CMAKE_TOOLCHAIN_FILE CXX CXXFLAGS LDFLAGS MAKEFLAGS)
  list(TRANSFORM variables PREPEND --unset=)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env ${variables} "${CMAKE_COMMAND}" ${ARGN}
                  RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    message(NOTICE "${log}")
    message(FATAL_ERROR "Paretest: its own build failed, as shown above. Install the libraries "
                        "that docs/installing.md names, or configure with -DPARETEST_ENABLE=OFF.")
  endif()
endfunction()
