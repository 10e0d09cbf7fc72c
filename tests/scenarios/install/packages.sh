#!/usr/bin/env bash
# The main job works from an unpacked archive, and the Debian package declares what it needs.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

run cpack --config "$paretest_prefix/CPackConfig.cmake" -B packages
mkdir 'moved here'
run tar -xf packages/paretest-*.tar.gz -C 'moved here' --strip-components=1
PATH="$scratch/moved here/bin:$PATH"
run paretest cmake-module
expect "^$scratch/moved here/share/paretest/cmake/Paretest.cmake\$"
run paretest --version
version=$(cut -d' ' -f2 output)

write_cart <<<"find_package(Paretest $version REQUIRED)"
configure_plain
[[ ! -e build/paretest ]] || fail "find_package alone set Paretest up"
echo 'include(Paretest)' >>src/CMakeLists.txt
build
expect_equal "$(<build/paretest/enabled)" "$scratch/moved here/bin/paretest"
expect_main_job

replace CMakeLists.txt "Paretest $version" 'Paretest 99'
run_failing cmake build
expect "version: $version"

run dpkg-deb --field packages/paretest_*.deb Depends
for package in binutils libc6 libsqlite3 libzstd; do expect "(^| )$package"; done
run dpkg-deb --extract packages/paretest_*.deb deb
run cmake --install "$paretest_prefix" --prefix installed
files() { (cd "$1" && find . -type f | sort); }
expect_equal "$(files deb/usr)" "$(files installed)"
expect_equal "$(files 'moved here')" "$(files installed)"
