#include <gtest/gtest.h>

#include "recording/shell_command.h"
#include "recording/symbols.h"

namespace paretest {
namespace {

using Words = std::vector<std::string>;

TEST(ShellCommand, ReadsWordsQuotesAndRedirections) {
  const auto command = parse_simple_command(R"( ./tool 'a b'"c" --x=1 <in 2>&1 > "o u t" 2>err)");
  ASSERT_TRUE(command);
  EXPECT_EQ(command->words, (Words{"./tool", "a bc", "--x=1"}));
  EXPECT_EQ(command->inputs, Words{"in"});
  EXPECT_EQ(command->outputs, (Words{"o u t", "err"}));
}

TEST(ShellCommand, RefusesAllThatCouldRunOrReadMore) {
  for (const char* text : {"", "a | b", "a; b", "a && b", "a &", "a $X", "a \"$X\"", "a `b`", "a *",
                           "a ~/x", "(a)", "a\nb", "a 'b", "a >", "a >>b", "a <<END", "a\\ b"}) {
    EXPECT_FALSE(parse_simple_command(text)) << text;
  }
}

TEST(Symbols, KnowsWhatStaysWithinItsArguments) {
  for (const char* symbol : {"memcpy", "__memcpy_chk", "__isoc99_sscanf", "_Znwm", "__cxa_atexit",
                             "_ZNSt8ios_base4InitC1Ev", "_ZNKSs4sizeEv", "_ZSt9terminatev",
                             "_ZN7testing8internal13GetTestTypeIdEv"}) {
    EXPECT_TRUE(is_self_contained(symbol)) << symbol;
  }
}

TEST(Symbols, TrustsNothingElse) {
  for (const char* symbol :
       {"setenv", "fopen", "chdir", "srand", "signal", "system", "sqlite3_open", "__chk", "_Z", "",
        "_ZN5boost3fooEv", "_ZNSt6locale6globalERKS_", "_ZSt13set_terminatePFvvE",
        "_ZNSt14basic_ifstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode",
        "_ZN7testing8UnitTest14AddEnvironmentEPNS_11EnvironmentE"}) {
    EXPECT_FALSE(is_self_contained(symbol)) << symbol;
  }
}

TEST(Symbols, GoesByTheOutermostNamespace) {
  EXPECT_TRUE(belongs_to_googletest("_ZGVZN7testing8internal3getEvE5value"));
  EXPECT_FALSE(belongs_to_googletest("_ZN4mine3runEPN7testing4TestE"));
  EXPECT_FALSE(belongs_to_googletest("_Z7testingv"));
  EXPECT_FALSE(belongs_to_standard_library("_ZN4mine3runESt6vectorIiSaIiEE"));
}

}  // namespace
}  // namespace paretest
