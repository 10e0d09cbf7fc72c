// The weights are medians over cases of what Callgrind counts for a call in yaml-cpp's tests, with
// glibc 2.36, libstdc++ 12 and an unoptimised GoogleTest, rounded. `accuracy.py weights` in
// tests/benchmarks/instrument prints them for any project. Kindred functions share a weight. A call
// whose cost grows with the size of its arguments, as memcpy's does, has the weight of a small one.

#include "program/call_weights.h"

#include <array>

namespace paretest {
namespace {

/// Applies to symbols that start with `family` and then `member`.
struct Weight {
  std::string_view family;
  std::string_view member;
  std::uint32_t instructions;
};

constexpr std::string_view string = "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE";
constexpr std::string_view const_string = "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE";
constexpr std::string_view stream = "_ZNSt7__cxx1118basic_stringstreamIcSt11char_traitsIcESaIcEE";
constexpr std::string_view out_stream =
    "_ZNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEE";
constexpr std::string_view in_stream =
    "_ZNSt7__cxx1119basic_istringstreamIcSt11char_traitsIcESaIcEE";
constexpr std::string_view gtest = "_ZN7testing";
constexpr std::string_view gtest_internal = "_ZN7testing8internal";

constexpr std::uint32_t usual_weight = 30;

/// The first that matches counts.
constexpr auto weights = std::to_array<Weight>({
    // Memory and exceptions.
    {"_Znw", "", 100},
    {"_Zna", "", 100},
    {"_Zdl", "", 95},
    {"_Zda", "", 95},
    {"malloc", "", 90},
    {"calloc", "", 90},
    {"realloc", "", 90},
    {"free", "", 90},
    {"__cxa_", "throw", 36000},
    {"__cxa_", "rethrow", 36000},
    {"_ZSt", "17rethrow_exception", 36000},
    {"__cxa_", "end_catch", 400},
    {"__cxa_", "allocate_exception", 80},
    {"_Unwind_Resume", "", 7000},
    {"__dynamic_cast", "", 85},
    {"_ZNSt13runtime_error", "", 135},

    // Strings and containers.
    {string, "C1Ev", 6},
    {string, "C1EOS4_", 28},
    {string, "C", 170},
    {string, "D", 30},
    {string, "6append", 100},
    {string, "aS", 65},
    {string, "pL", 40},
    {string, "9_M_create", 70},
    {string, "9_M_append", 100},
    {string, "10_M_replace", 100},
    {string, "9_M_assign", 65},
    {string, "", 8},
    {const_string, "7compare", 60},
    {const_string, "6substr", 170},
    {const_string, "4find", 60},
    {const_string, "", 4},
    {"_ZNSa", "", 2},
    {"_ZSt18_Rb_tree_", "", 16},
    {"_ZSt29_Rb_tree_insert", "", 20},
    {"mem", "", 15},
    {"strlen", "", 20},
    {"pthread_self", "", 2},
    {"pthread_equal", "", 4},

    // Streams and locales.
    {stream, "C", 3000},
    {stream, "D", 150},
    {out_stream, "C", 2000},
    {out_stream, "D", 150},
    {in_stream, "C", 2000},
    {in_stream, "D", 150},
    {"_ZNSt9basic_ios", "IcSt11char_traitsIcEE5imbue", 1000},
    {"_ZNSt9basic_ios", "IcSt11char_traitsIcEE4init", 1000},
    {"_ZNKSt9basic_ios", "", 5},
    {"_ZNKSt7__cxx1118basic_stringstream", "", 110},
    {"_ZStls", "ISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_c", 75},
    {"_ZStls", "", 200},
    {"_ZSt16__ostream_insert", "", 150},
    {"_ZNSo", "lsEf", 2700},
    {"_ZNSo", "lsEd", 2700},
    {"_ZNSo", "9_M_insertId", 2700},
    {"_ZNSo", "lsEPF", 60},
    {"_ZNSo", "ls", 360},
    {"_ZNSo", "9_M_insert", 360},
    {"_ZNSi", "rsERf", 1000},
    {"_ZNSi", "rsERd", 1000},
    {"_ZNSi", "rsEPF", 60},
    {"_ZNSi", "rs", 370},
    {"_ZNSi", "", 60},

    // GoogleTest and GoogleMock.
    {gtest, "4TestC", 3500},
    {gtest, "4TestD", 1650},
    {gtest, "16AssertionSuccess", 110},
    {gtest, "7MessageC", 3000},
    {gtest, "7Matcher", 950},
    {gtest, "4Mock", 1000},
    {gtest, "10InSequenceC", 750},
    {gtest, "10InSequenceD", 17000},
    {gtest, "11ExpectationD", 4200},
    {"_ZNK7testing8Sequence", "", 1200},
    {"_ZNK7testing8internal15ExpectationBase", "28AllPrerequisites", 3100},
    {"_ZNK7testing8internal25UntypedFunctionMockerBase", "", 600},
    {gtest_internal, "6IsTrue", 7},
    {gtest_internal, "10AlwaysTrue", 7},
    {gtest_internal, "15LogWithLocation", 9900},
    {gtest_internal, "13PrintStringTo", 10000},
    {gtest_internal, "15ExpectationBaseC", 4000},
    {gtest_internal, "15ExpectationBaseD", 8900},
    {gtest_internal, "15ExpectationBase22Retire", 2100},
    {gtest_internal, "25UntypedFunctionMockerBase13RegisterOwner", 1800},
    {gtest_internal, "25UntypedFunctionMockerBase32VerifyAndClear", 950},
    {gtest_internal, "", 170},
});

}  // namespace

std::uint32_t call_weight(std::string_view symbol) {
  // Such as std::__throw_length_error.
  if (symbol.starts_with("_ZSt") && symbol.contains("__throw_")) {
    symbol = "__cxa_throw";
  }
  for (const Weight& weight : weights) {
    if (symbol.starts_with(weight.family) &&
        symbol.substr(weight.family.size()).starts_with(weight.member)) {
      return weight.instructions;
    }
  }
  return usual_weight;
}

}  // namespace paretest
