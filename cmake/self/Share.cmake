# Copies the CMake module and the plugin into the build tree, which mirrors the install tree.

file(GLOB_RECURSE shared_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" cmake/* plugin/*)
list(FILTER shared_files EXCLUDE REGEX "^cmake/(self/|Dependencies)")
set(copies "")
foreach(file IN LISTS shared_files)
  set(copy "${PROJECT_BINARY_DIR}/share/paretest/${file}")
  add_custom_command(OUTPUT "${copy}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/${file}" "${copy}"
    DEPENDS "${PROJECT_SOURCE_DIR}/${file}"
    COMMENT "Copying ${file}" VERBATIM)
  list(APPEND copies "${copy}")
endforeach()
add_custom_target(paretest_share ALL DEPENDS ${copies})
add_dependencies(paretest paretest_share)
