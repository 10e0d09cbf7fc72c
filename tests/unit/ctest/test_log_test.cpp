#include "ctest/test_log.h"

#include <gtest/gtest.h>

#include <random>

namespace paretest {
namespace {

std::string entry(const std::string& name, const std::string& output, const std::string& verdict,
                  const std::string& command = "/bin/unit") {
  return "7/9 Testing: " + name + "\n7/9 Test: " + name + "\nCommand: \"" + command +
         "\"\nDirectory: /\n\"" + name + "\" start time: now\nOutput:\n------\n" + output +
         "<end of output>\nTest time =   1.25 sec\n------\n" + verdict + "\n\"" + name +
         "\" end time: now\n\"" + name + "\" time elapsed: 00:00:01\n------\n\n";
}

TEST(TestLog, ReadsEachAttempt) {
  const auto attempts = parse_test_log(
      "Start testing: now\n---\n" + entry("a b", "boom\n", "Test Failed.") +
      entry("a b", "", "Test Pass Reason:\nfound") + entry("gone", "", "Test Passed.", ""));
  ASSERT_EQ(attempts.size(), 3U);
  EXPECT_EQ(attempts[0].name, "a b");
  EXPECT_EQ(attempts[0].number, 7U);
  EXPECT_EQ(attempts[0].verdict, AttemptEnd::failed);
  EXPECT_EQ(attempts[0].wall_us, 1'250'000);
  EXPECT_EQ(attempts[0].output, "boom\n");
  EXPECT_EQ(attempts[1].verdict, AttemptEnd::passed);
  EXPECT_EQ(attempts[2].verdict, AttemptEnd::not_run);
}

TEST(TestLog, IsNotFooledByALogInTheOutput) {
  for (const char* inner : {"inner", "outer"}) {
    const std::string nested = entry(inner, "", "Test Passed.");
    const auto attempts = parse_test_log(entry("outer", nested, "Test Failed."));
    ASSERT_EQ(attempts.size(), 1U) << inner;
    EXPECT_EQ(attempts[0].verdict, AttemptEnd::failed) << inner;
  }
}

TEST(TestLog, NeverTurnsACutOrDamagedFailureIntoAPass) {
  const std::string log = entry("a", "text\n", "Test Failed.") + entry("b", "", "Test Failed.");
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string damaged = log.substr(0, 1 + random() % log.size());
    damaged[random() % damaged.size()] = static_cast<char>(random());
    for (const Attempt& attempt : parse_test_log(damaged)) {
      ASSERT_NE(attempt.verdict, AttemptEnd::passed) << damaged;
    }
  }
}

}  // namespace
}  // namespace paretest
