# `cmake --install`, and the packages that `cpack` makes.

install(TARGETS paretest RUNTIME DESTINATION bin)
install(TARGETS paretest-as RUNTIME DESTINATION libexec/paretest)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share" DESTINATION .)
install(DIRECTORY docs DESTINATION share/doc/paretest)
install(FILES CHANGELOG.md README.md DESTINATION share/doc/paretest)
install(FILES LICENSE DESTINATION share/doc/paretest RENAME copyright)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME paretest)
set(CPACK_PACKAGE_VENDOR "The Paretest authors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION
  "Paretest records the coverage, cost and outcome of each GoogleTest test, and\n"
  "makes plain ctest run the most valuable tests that fit a budget.")
string(CONCAT CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_PACKAGE_FILE_NAME "paretest-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, libsqlite3-0 (>= 3.38)")
# These are often newer than the distribution's, and so installed outside dpkg.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 4.4), g++ (>= 4:16) | clang-22, libgtest-dev")
include(CPack)
