# Connects a build folder to the scripts that ctest reads: see hooks/.

include_guard(GLOBAL)

# Makes a ctest started in the build folder of any of the source directories ARGN call `program`
# before and after the tests, and obey its plan.
function(_paretest_install_hooks program)
  set(folder "${CMAKE_BINARY_DIR}/paretest")
  foreach(script IN ITEMS start-run.cmake obey-plan.cmake)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hooks/${script}" "${folder}/${script}"
                   COPYONLY)
  endforeach()
  file(WRITE "${folder}/enabled" "${program}")

  foreach(directory IN LISTS ARGN)
    get_property(includes DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES)
    set_property(DIRECTORY "${directory}"
                 PROPERTY TEST_INCLUDE_FILES "${folder}/obey-plan.cmake" ${includes})
    get_property(binary_dir DIRECTORY "${directory}" PROPERTY BINARY_DIR)
    _paretest_extend_ctest_custom("${binary_dir}" "${folder}/start-run.cmake")
  endforeach()
endfunction()

# Adds a line that includes `script` to the CTestCustom.cmake of `binary_dir`, after whatever the
# project put there. ctest reads that file only from the folder that it starts in.
function(_paretest_extend_ctest_custom binary_dir script)
  set(custom "${binary_dir}/CTestCustom.cmake")
  set(line "include([==[${script}]==] OPTIONAL)")
  if(NOT EXISTS "${custom}")
    # The file that is made here would hide a CTestCustom.ctest.
    file(WRITE "${custom}" "include(\"\${CMAKE_CURRENT_LIST_DIR}/CTestCustom.ctest\" OPTIONAL)")
  endif()
  file(READ "${custom}" content)
  string(FIND "${content}" "${line}" position)
  if(position EQUAL -1)
    file(APPEND "${custom}" "\n${line}\n")
  endif()
endfunction()
