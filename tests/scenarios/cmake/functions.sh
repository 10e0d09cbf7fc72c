#!/usr/bin/env bash
# The paretest_* functions reach the manifest as written, and refuse what is mistyped.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_cart <<'END'
target_sources(unit PRIVATE compiled_in.cpp checks.cpp tests/support.cpp)
target_sources(cart PRIVATE lib/vendor/zip.cpp)
paretest_pin(Cart.* [=[Odd/"a;b" [x $<1:y> \]=])
add_subdirectory(tests)
paretest_weight(5 PATHS cart.cpp external)
include(extra.cmake OPTIONAL)
END
write tests/CMakeLists.txt <<<'paretest_inputs("unit:Cart.[" FILES data "two words.json")'
write checks.cpp <<<'#include <gmock/gmock.h>'
for file in compiled_in.cpp tests/support.cpp {lib/vendor,third_party,external}/zip.cpp; do
  write "$file" </dev/null
done
configure -DPARETEST_BUDGET='1m 30s' -DPARETEST_DB=elsewhere.db

# facts KEYWORD: the manifest's lines of that kind, in order, with the scratch folder left out.
facts() {
  sed -n "s|$scratch/||g; s/^$1\t//p" build/paretest/build-.txt | sort
}
expect_equal "$(facts pin)" $'Cart.*\nOdd/"a;b" [x $<1:y> \\'
expect_equal "$(facts input)" $'unit:Cart.[\tsrc/tests/data\nunit:Cart.[\tsrc/tests/two words.json'
expect_equal "$(facts weight)" $'5\tcart.cpp\n5\texternal'
expect_equal "$(facts budget)" '1m 30s'
expect_equal "$(facts history)" elsewhere.db
expect_equal "$(facts not_product | xargs)" \
  'src/checks.cpp src/lib/vendor src/test.cpp src/tests src/third_party'

# refuses CALL REGEX
refuses() {
  write extra.cmake <<<"$1"
  run_failing cmake build
  tr -s '\n ' ' ' <output >message
  expect "Paretest: .*$2" message
}
refuses 'paretest_inputs(Cart.* FILE data)' 'must be FILES.*paretest_inputs\(<test pattern> FILES'
refuses 'paretest_inputs(Cart.* FILES)' 'at least one path'
refuses 'paretest_inputs(Cart.* FILES a FOLDERS b)' "'FOLDERS' is neither"
refuses 'paretest_inputs(Cart.* FILES $<TARGET_FILE:cart>)' 'generator expression'
refuses 'paretest_weight(-1 PATHS cart.cpp)' "'-1' is not a whole number"
refuses 'paretest_weight(2 PATHS crat.cpp)' 'crat.cpp is not a file or folder'
refuses 'paretest_pin()' 'no pattern'
refuses 'paretest_pin(TESTS Cart.*)' 'no keyword such as TESTS'
refuses 'paretest_pin("a\tb")' 'tab or line break'
refuses 'paretest_attach(TARGET unit)' "'TARGET' is not a target"
refuses 'paretest_attach(cart)' 'is a library'
refuses $'paretest_attach(unit)\nparetest_exclude(unit)' 'both attached and excluded'
refuses 'set(PARETEST_INSTRUMENT ONN)' 'ON, OFF or AUTO'
