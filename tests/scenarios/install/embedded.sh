#!/usr/bin/env bash
# FetchContent from a git URL, and add_subdirectory: no flag or target leaks either way.
outer_locale=${LC_ALL:-}
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

mkdir repository
cp -r "$checkout"/{CMakeLists.txt,cmake,plugin,runtime,docs,LICENSE,*.md} repository
run git -C repository init --initial-branch=main
run git -C repository add .
run git -C repository -c user.name=scenario -c user.email= commit --no-gpg-sign -m Paretest

# The clone equals the checkout. Compiled as the checkout's own build does it, its objects come from
# ccache, which saves minutes.
compiler=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$paretest_prefix/CMakeCache.txt")
export checkout outer_locale paretest_prefix scratch
cat >launcher <<'END'
#!/usr/bin/env bash
[[ $PWD == */host ]] || exec ccache "$@"
for argument in "${@//"$scratch/build/_deps/paretest-src"/"$checkout"}"; do
  argument=${argument/"$PWD"/"$paretest_prefix"}
  [[ $previous != -o && $previous != -MF ]] || argument=$PWD/$argument
  command+=("$argument") previous=$argument
done
cd "$paretest_prefix" || exit
exec env -u LC_ALL ${outer_locale:+"LC_ALL=$outer_locale"} ccache "${command[@]}"
END
chmod +x launcher

write_cart <<END
include(FetchContent)
FetchContent_Declare(Paretest GIT_REPOSITORY "file://$scratch/repository" GIT_TAG main)
FetchContent_MakeAvailable(Paretest)
include(Paretest)
END
CXXFLAGS=-DOF_THE_PROJECT configure_plain -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_CXX_COMPILER_LAUNCHER="$scratch/launcher" \
  -DPARETEST_BUILD_OPTIONS="-DCMAKE_COMPILE_WARNING_AS_ERROR=ON;-DCMAKE_CXX_COMPILER=$compiler"
host=build/_deps/paretest-build/host
expect_equal "$(<build/paretest/enabled)" "$scratch/$host/bin/paretest"
expect 'FLAGS = -O2' $host/build.ninja
expect_no 'OF_THE_PROJECT|FLAGS = .*( -g |-B/)' $host/build.ninja
expect OF_THE_PROJECT build/build.ninja
expect_no 'Wshadow|c\+\+23|Werror' build/build.ninja
expect_no '^(BUILD_TESTING|CPACK_|fmt_DIR)' build/CMakeCache.txt
build
expect_main_job
run cmake --install build --prefix installed
[[ ! -e installed ]] || fail "the project installed Paretest"

# Paretest is built only when it is in use, and the build that exists is then reused.
write_cart <<END
add_subdirectory(../build/_deps/paretest-src "$scratch/build/_deps/paretest-build")
include(Paretest)
END
mv $host host
configure_plain -DPARETEST_ENABLE=OFF
[[ ! -e $host ]] || fail "Paretest was built while off"
mv host $host
configure_plain -DPARETEST_ENABLE=ON -DCMAKE_CXX_COMPILER_LAUNCHER="$scratch/launcher"
expect 'attached to 1 test program; recording coverage'
