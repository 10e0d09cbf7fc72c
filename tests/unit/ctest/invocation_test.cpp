#include "ctest/invocation.h"

#include <gtest/gtest.h>

#include "support/scratch_folder.h"

namespace paretest {
namespace {

using Words = std::vector<std::string>;

Invocation parse(const Words& words, const fs::path& source_root = "/") {
  unsetenv("CTEST_PARALLEL_LEVEL");
  return parse_invocation(words, source_root);
}

TEST(Invocation, ReadsJobsInEverySpelling) {
  EXPECT_EQ(parse({}).jobs, 1);
  for (const Words& words : {Words{"-j8"}, {"-j", "8"}, {"--parallel", "8"}, {"--parallel=8"}}) {
    EXPECT_EQ(parse(words).jobs, 8) << words[0];
  }
  EXPECT_EQ(parse({"-j", "-V"}).jobs, std::max(2, core_count()));
}

TEST(Invocation, KeepsFiltersWhateverTheirValues) {
  const Invocation invocation = parse({"-R", "-N", "-LE", "slow", "--exclude-regex=a=b", "-V"});
  EXPECT_EQ(invocation.filters, (Words{"-R", "-N", "-LE", "slow", "--exclude-regex", "a=b"}));
  EXPECT_FALSE(invocation.runs_no_tests);
}

TEST(Invocation, CountsOnlyRepeatsOfPassingTests) {
  EXPECT_EQ(parse({"--repeat", "until-fail:3"}).repeats, 3);
  EXPECT_EQ(parse({"--repeat-until-fail", "4"}).repeats, 4);
  EXPECT_EQ(parse({"--repeat", "until-pass:3"}).repeats, 1);
}

TEST(Invocation, TakesWhatAPresetInheritsUnlessItIsTyped) {
  const ScratchFolder source;
  write_file(source.path() / "CMakePresets.json", R"({"include": ["more.json"], "testPresets": [
    {"name": "ci", "inherits": ["fast", "strict"]}]})");
  write_file(source.path() / "more.json", R"({"testPresets": [
    {"name": "fast", "execution": {"jobs": 6}},
    {"name": "strict", "execution": {"jobs": 1, "timeout": 2, "noTestsAction": "error"}}]})");
  const Invocation invocation = parse({"--preset", "ci"}, source.path());
  EXPECT_EQ(invocation.jobs, 6);
  EXPECT_EQ(invocation.timeout_us, 2'000'000);
  EXPECT_TRUE(invocation.needs_a_test);
  EXPECT_EQ(parse({"-j2", "--preset=ci"}, source.path()).jobs, 2);
}

}  // namespace
}  // namespace paretest
