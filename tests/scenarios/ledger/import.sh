#!/usr/bin/env bash
# The XML that CTest and GoogleTest really write becomes history, in any order and only once, and
# joins the runs that are recorded later.
# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/../lib.sh"

write_project <<'EOF'
add_executable(unit cart_test.cpp)
target_link_libraries(unit GTest::gtest_main)
gtest_discover_tests(unit)
add_test(NAME script COMMAND true)
EOF
write cart_test.cpp <<'EOF'
#include <gtest/gtest.h>
TEST(Cart, Adds) { EXPECT_EQ(getenv("BROKEN"), nullptr); }
TEST(Cart, Waits) { GTEST_SKIP(); }
struct Sizes : testing::TestWithParam<const char*> {};
TEST_P(Sizes, Fit) { EXPECT_EQ(getenv("BROKEN"), nullptr); }
INSTANTIATE_TEST_SUITE_P(All, Sizes, testing::Values("a b"));
EOF
configure
build

PARETEST_DB=$PWD/elsewhere.db run_ctest --output-junit "$PWD/1.xml"
BROKEN=1 run_failing build/unit --gtest_output=xml:2.xml
BROKEN=1 PARETEST_DB=$PWD/elsewhere.db run_ctest_failing --output-junit "$PWD/3.xml"
for day in 1 2 3; do
  sed -Ei "s/timestamp=\"[0-9-]+/timestamp=\"2024-01-0$day/" $day.xml
done

head -c 300 2.xml >cut.xml
run_failing paretest import -B build 1.xml cut.xml
expect 'cannot import cut.xml: it is not well-formed XML'
[[ ! -e src/.paretest/history.db ]] || fail "a refused import wrote something"

run paretest import -B build 3.xml 2.xml
run_json paretest faults -B build --json
expect_json '.faults == [] and (.never_passed | length) == 2'
run paretest import -B build 1.xml
run_json paretest faults -B build --json
expect_json '[.faults[] | [.state, .failing_runs, .tests[]]] ==
             [["open", 2, "unit:All/Sizes.Fit/0", "unit:Cart.Adds"]]'
run paretest faults -B build show 1
expect 'unit:Cart.Adds failed at cart_test.cpp:2'

cp src/.paretest/history.db before.db
run paretest import -B build 1.xml 2.xml 3.xml
expect 'skipped 3 files already in the history'
cmp before.db src/.paretest/history.db || fail "importing again changed the history"
run paretest report -B build --output report.html

run_ctest
expect 'fault 1 is fixed'

PARETEST_DB=$PWD/retried.db run paretest import -B build --commit abc123 1.xml 3.xml
PARETEST_DB=$PWD/retried.db run_json paretest faults --json
expect_json '.faults == [] and (.flaky | length) == 2'
