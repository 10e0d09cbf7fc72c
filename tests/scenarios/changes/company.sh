#!/usr/bin/env bash
# Cases that share state stay guarded when they are recorded apart, or change places.
# shellcheck source=tests/scenarios/changes/common.bash
source "$(dirname "$0")/common.bash"

write_project <<'END'
add_library(product STATIC product.cpp)
add_executable(unit unit.cpp)
target_link_libraries(unit product GTest::gtest_main)
add_test(NAME unit COMMAND unit)
END
write product.cpp <<'END'
struct Format { char unit = 'm'; };
struct Parser { int depth = 0; };
Format format;
Parser parser;
char unit() { return format.unit; }
void use_feet() { format.unit = 'f'; }
void use_metres() { format.unit = 'm'; }
int depth() { return parser.depth; }
int nest() { parser.depth += 1; int result = 5; parser.depth -= 1; return result; }
static int next_id() { static int last; return ++last; }
int new_user() { return next_id(); }
int decode(int id) { if (id < 9) return id; return id + 100 - 100; }
int sign(int n) { if (n < 0) return -1; return 1; }
END
write unit.cpp <<'END'
#include <gtest/gtest.h>
char unit();
void use_feet(), use_metres();
int depth(), nest(), new_user(), decode(int), sign(int);
TEST(Unit, Feet) { use_feet(); EXPECT_EQ(unit(), 'f'); use_metres(); }
// Later.
TEST(Parser, Nests) { EXPECT_GT(nest(), 0); }
TEST(Parser, Rests) { EXPECT_EQ(depth(), 0); }
TEST(Id, First) { EXPECT_EQ(new_user(), 1); }
TEST(Id, Any) { int id = new_user(); EXPECT_EQ(decode(id), id); }
TEST(Sign, Negative) { EXPECT_EQ(sign(-5), -1); }
TEST(Sign, Positive) { EXPECT_EQ(sign(5), 1); }
END
record
run_affected() {
  build
  PARETEST_BUDGET=affected run_ctest
}

# Order matters only among cases that share state.
first='TEST(Id, First) { EXPECT_EQ(new_user(), 1); }'
negative='TEST(Sign, Negative) { EXPECT_EQ(sign(-5), -1); }'
replace unit.cpp "$first" ''
replace unit.cpp "$negative" ''
printf '%s\n' "$first" "$negative" >>src/unit.cpp
expect_affected Id.{First,Any}
expect_caught Id.First
undo

replace product.cpp 'return -1' 'return -2'
expect_affected Sign.Negative
expect_reason Sign.Positive 'takes none of the changed branches of sign\(int\)'
undo

# An heir that runs without the case that it inherits from stays affected until both have run.
replace product.cpp 'result = 5' 'result = 6'
build
GTEST_FILTER=Parser.Rests run_ctest
expect_affected Parser.{Nests,Rests}
run_affected
expect_affected
replace product.cpp 'depth -= 1' 'depth -= 2'
expect_affected Parser.{Nests,Rests}
replace product.cpp 'depth -= 2' 'depth -= 1'

# So it does if each runs alone, in either order.
for turns in 'Nests Rests' 'Rests Rests Nests'; do
  cp history.db before.db
  replace product.cpp 'depth -= 1' 'depth -= 2'
  build
  for name in $turns; do GTEST_FILTER=Parser.$name run_ctest; done
  expect_caught Parser.Rests
  replace product.cpp 'depth -= 2' 'depth -= 1'
  mv before.db history.db
done

# A number may have had an unusual value in a partial run, and may be passed anywhere.
replace unit.cpp 'decode(id), id)' 'id, decode(id))'
run_affected
replace product.cpp '+ 100' '+ 101'
expect_affected Id.Any
replace product.cpp '+ 101' '+ 100'

# A new case runs by itself, so nothing shows yet what it inherits.
undo
record
replace unit.cpp '// Later.' "TEST(Unit, Metres) { EXPECT_EQ(unit(), 'm'); }"
run_affected
expect 'ran 1 of'
expect_affected
replace product.cpp "format.unit = 'm'" "format.unit = 'M'"
expect_affected Unit.{Feet,Metres}
expect_caught Unit.Metres

# It stays affected if the changed case runs without it.
GTEST_FILTER=Unit.Feet run_ctest
expect_affected Unit.Metres
expect_caught Unit.Metres
undo

# An old case that starts to read a global is like a new one.
echo "char label() { return 'm'; }" >>src/product.cpp
replace unit.cpp '// Later.' "char label(); TEST(Unit, Label) { EXPECT_EQ(label(), 'm'); }"
record
replace product.cpp "label() { return 'm'" 'label() { return format.unit'
run_affected
expect 'ran 1 of'
replace product.cpp "format.unit = 'm'" "format.unit = 'M'"
expect_affected Unit.{Feet,Label}
expect_caught Unit.Label
undo

# An heir that runs a changed function itself still inherits the rest of its donor's work.
replace unit.cpp 'nest(), 0)' 'nest(), depth() * 0)'
record
replace product.cpp 'return parser.depth' 'return parser.depth * 2'
build
GTEST_FILTER=Parser.Rests run_ctest
run_affected
expect_affected
replace product.cpp 'depth -= 1' 'depth -= 2'
build
expect_caught Parser.Rests

# Shards keep such cases in one process, and so does a second try on the same code.
for _ in change failure; do
  for shard in 1 2 3; do
    cp history.db shard.db
    PARETEST_DB=shard.db PARETEST_BUDGET=affected PARETEST_SHARD=$shard/3 \
      ctest --test-dir build --verbose || true
  done >output
  expect_equal "$(failed_cases)" Parser.Rests
  run_ctest_failing
done
undo

# Cases that change places leave other state for those after them.
feet='TEST(Turn, Feet) { use_feet(); }'
metres='TEST(Turn, Metres) { use_metres(); }'
printf '%s\n' "$feet" "$metres" "TEST(Turn, Ends) { EXPECT_EQ(unit(), 'm'); }" >>src/unit.cpp
record
replace unit.cpp "$feet"$'\n'"$metres" "$metres"$'\n'"$feet"
expect_affected Turn.{Feet,Metres,Ends}
expect_caught Turn.Ends

# That outlasts a run that leaves them out, and ends with one that does not.
PARETEST_SHARD=1/20 run_ctest
expect 'ran 1 of'
expect_affected Turn.{Feet,Metres,Ends}
replace unit.cpp "Ends) { EXPECT_EQ(unit(), 'm')" "Ends) { EXPECT_EQ(unit(), 'f')"
run_affected
expect_affected
undo

# One donor does not stand in for another that runs the same changed function.
cat >>src/product.cpp <<'END'
struct Pair { int x = 0, y = 0; } pair;
void reset(int* value) { *value = 0; }
void reset_x() { reset(&pair.x); }
void reset_y() { reset(&pair.y); }
int get_x() { return pair.x; }
int later() { return 0; }
END
cat >>src/unit.cpp <<'END'
void reset_x(), reset_y();
int get_x(), later();
TEST(Pair, X) { reset_x(); }
TEST(Pair, Y) { reset_y(); }
TEST(Pair, Reads) { EXPECT_EQ(get_x(), 0); }
TEST(Pair, Later) { EXPECT_EQ(later(), 0); }
END
record
replace product.cpp '*value = 0' '*value = 1'
build
GTEST_FILTER=Pair.Y:Pair.Reads run_ctest
expect_caught Pair.Reads
undo

# A global may be read only by the initialiser of a static.
record
replace product.cpp 'later() { return 0' 'later() { static const int x = get_x(); return x'
run_affected
replace product.cpp '*value = 0' '*value = 1'
build
expect_caught Pair.{Reads,Later}
