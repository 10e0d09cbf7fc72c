# Fills the build tree's share/ folder, which is installed as it is.

set(share "${PROJECT_BINARY_DIR}/share")

file(GLOB_RECURSE shared_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" cmake/* plugin/*)
list(FILTER shared_files EXCLUDE REGEX "^cmake/self/")
set(copies "")
foreach(file IN LISTS shared_files)
  add_custom_command(OUTPUT "${share}/paretest/${file}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/${file}" "${share}/paretest/${file}"
    DEPENDS "${PROJECT_SOURCE_DIR}/${file}"
    COMMENT "Copying ${file}" VERBATIM)
  list(APPEND copies "${share}/paretest/${file}")
endforeach()
add_custom_target(paretest_share DEPENDS ${copies})
add_dependencies(paretest paretest_share)

include(CMakePackageConfigHelpers)
write_basic_package_version_file("${share}/paretest/cmake/ParetestConfigVersion.cmake"
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

# The program describes itself, so that these files always match its options.
set(manual "${share}/man/man1/paretest.1")
set(bash_completion "${share}/bash-completion/completions/paretest")
set(zsh_completion "${share}/zsh/vendor-completions/_paretest")
foreach(file IN ITEMS "${manual}" "${bash_completion}" "${zsh_completion}")
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
endforeach()
add_custom_command(OUTPUT "${manual}" "${bash_completion}" "${zsh_completion}"
  COMMAND paretest describe --manual "${manual}" --bash "${bash_completion}"
          --zsh "${zsh_completion}"
  DEPENDS paretest
  COMMENT "Writing the manual page and shell completions" VERBATIM)
add_custom_target(paretest_manual ALL DEPENDS "${manual}")
