#!/usr/bin/env bash
# Options that only clang's own assembler knows still build, also in sources that the pass skips.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'END'
add_compile_options(-Werror -faddrsig -mrelax-all)
add_executable(tool EXCLUDE_FROM_ALL main.cpp gtest-all.cc)
END
write main.cpp <<<'int answer(); int main() { return answer() - 42; }'
write gtest-all.cc <<<'int answer() { return 42; }'
SCENARIO_CXX=clang++ configure
objects=(CMakeFiles/tool.dir/{main.cpp,gtest-all.cc}.o)
run ninja -C build "${objects[@]}"
run readelf --notes "build/${objects[0]}"
expect Paretest
run readelf --notes "build/${objects[1]}"
expect_no Paretest
run clang++ "${objects[@]/#/build/}" -o tool
run ./tool
