#include <gtest/gtest.h>

#include "support/bytes.h"
#include "support/digest.h"
#include "support/process.h"
#include "support/text.h"
#include "support/units.h"

namespace paretest {
namespace {

TEST(Bytes, ComeBackAndRefuseToOverrun) {
  ByteWriter writer;
  writer.number(~0ULL);
  writer.text("abc");
  ByteReader whole(writer.bytes());
  EXPECT_EQ(whole.number(), ~0ULL);
  EXPECT_EQ(whole.text(), "abc");
  ByteReader cut(std::string_view(writer.bytes()).substr(0, 12));
  cut.number();
  EXPECT_THROW(cut.text(), MalformedBytes);
}

TEST(Digest, IsXxh3) {
  EXPECT_EQ(digest_of(""), 0x2d06800538d394c2U);
}

TEST(Glob, TakesBracketsAndBackslashesLiterally) {
  EXPECT_TRUE(glob_matches("A/*.b?[0]\\", "A/x/y.bc[0]\\"));
  EXPECT_FALSE(glob_matches("[ab]", "a"));
}

TEST(Units, ReadWell) {
  EXPECT_EQ(duration_text(999'600), "1 s");
  EXPECT_EQ(duration_text(12'340), "12.3 ms");
  EXPECT_EQ(duration_text(200'000'000), "3m 20s");
  EXPECT_EQ(share_text(9999, 10'000), "99.9%");
}

TEST(Process, RunsInItsFolderAndEnvironment) {
  const ProcessResult result =
      run_process({{"sh", "-c", "pwd; echo $HOME >&2"}, "/", {"HOME=a b"}});
  EXPECT_TRUE(result.succeeded);
  EXPECT_EQ(result.output, "/\n");
  EXPECT_EQ(result.errors, "a b\n");
  EXPECT_FALSE(run_process({{"/no/such/program"}}).succeeded);
  EXPECT_FALSE(run_process({.command = {"sleep", "100"}, .timeout_s = 0}).succeeded);
}

}  // namespace
}  // namespace paretest
