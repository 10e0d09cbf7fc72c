#include "junit/reader.h"

#include <gtest/gtest.h>

#include <random>

#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

const std::string googletest_xml = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites timestamp="2026-03-01T10:00:00.250Z" name="AllTests">
  <testsuite name="Cart">
    <testcase name="Adds" status="run" result="completed" time="0.012" classname="Cart"/>
    <testcase name="Sums" status="run" result="completed" time="1." classname="Cart">
      <failure message="x" type=""><![CDATA[/ci/cart_test.cpp:12
Expected: 3 <b>
  Actual: 4]]></failure>
    </testcase>
    <testcase name="Later" status="run" result="skipped" time="0" classname="Cart"><skipped/></testcase>
    <testcase name="DISABLED_Off" status="notrun" result="suppressed" time="0" classname="Cart"/>
  </testsuite>
  <testsuite name="Db">
    <testcase name="Opens" status="run" result="skipped" time="0" classname="Db"><skipped/></testcase>
    <testcase name="" status="run" classname=""><failure>db_test.cpp:5
no server</failure></testcase>
  </testsuite>
</testsuites>)";

std::string outcomes_of(const std::string& xml) {
  std::string text;
  for (const JunitResult& result : parse_junit(xml, "r.xml").results) {
    text += result.name + (result.is_case ? "* " : " ") + std::string(name_of(result.outcome));
    text += (result.location.empty() ? "" : " at " + result.location) + "; ";
  }
  return text;
}

std::string refusal_of(const std::string& xml) {
  try {
    return "read " + outcomes_of(xml);
  } catch (const UserError& error) {
    return error.what();
  }
}

TEST(Junit, ReadsGoogleTest) {
  EXPECT_EQ(outcomes_of(googletest_xml),
            "Cart.Adds* passed; Cart.Sums* failed at /ci/cart_test.cpp:12; Cart.Later* skipped; "
            "Db.Opens* failed at db_test.cpp:5; ");
  const JunitReport report = parse_junit(googletest_xml, "");
  EXPECT_EQ(report.started_us, 1'772'359'200'250'000);
  EXPECT_EQ(report.results[0].wall_us, 12'000);
  EXPECT_EQ(report.results[1].message, "Expected: 3 <b>\n  Actual: 4");
}

TEST(Junit, ReadsCtest) {
  const std::string xml = R"(<testsuite name="Linux-c++" timestamp="2026-03-01T10:00:00">
    <testcase name="All/Sum.Of/1, 2" classname="All/Sum.Of/1, 2" time="1e-3" status="fail">
      <failure message=""/><system-out>Note: Google Test filter = All/Sum.Of/0
[ RUN      ] All/Sum.Of/0
sum.cpp:7: Failure
wrong
[  FAILED  ] All/Sum.Of/0</system-out></testcase>
    <testcase name="slow" classname="slow" status="fail"><failure message="Timeout"/></testcase>
    <testcase name="wild" classname="wild" status="fail"><failure message="SEGFAULT"/></testcase>
    <testcase name="off" classname="off" status="disabled"/>
    <testcase name="shy" classname="shy" status="notrun">
      <skipped message="SKIP_RETURN_CODE=7"/></testcase>
    <testcase name="db" classname="db" status="notrun">
      <skipped message="Fixture dependency failed"/></testcase>
    </testsuite>)";
  EXPECT_EQ(outcomes_of(xml),
            "All/Sum.Of/0* failed at sum.cpp:7; slow timed_out; wild crashed; shy skipped; "
            "db not_run; ");
}

TEST(Junit, ReadsOtherRunnersWithTheirRetriesAndZones) {
  const std::string xml = R"(<testsuites><testsuite timestamp="2026-03-01 11:00:00+01:00">
    <testsuite><testcase classname="a.B" name="c" time="1,200.5"><flakyFailure/></testcase></testsuite>
    <testcase name="d" time="0,5"><error message="boom"/></testcase></testsuite></testsuites>)";
  EXPECT_EQ(outcomes_of(xml), "a.B.c failed; a.B.c passed; d failed; ");
  const JunitReport report = parse_junit(xml, "");
  EXPECT_EQ(report.started_us, 1'772'359'200'000'000);
  EXPECT_EQ(report.results[1].wall_us, 1'200'500'000);
  EXPECT_EQ(report.results[2].wall_us, 500'000);
}

TEST(Junit, TellsThousandsFromDecimalsByTheOtherTimes) {
  const auto time_beside = [](const std::string& other) {
    const std::string xml = "<testsuite time='" + other + "'><testcase name='a' time='1,234'/>";
    return parse_junit(xml + "</testsuite>", "").results.at(0).wall_us;
  };
  EXPECT_EQ(time_beside("1,234.5"), 1'234'000'000);
  EXPECT_EQ(time_beside("1,5"), 1'234'000);
}

TEST(Junit, AFileIsTheSameRunHoweverItWasSaved) {
  std::string windows = "\xef\xbb\xbf" + googletest_xml + "\ndebris";
  replace_all(windows, "\n", "\r\n");
  std::string wide = "\xff\xfe";
  for (const char letter : googletest_xml) wide += {letter, '\0'};
  std::string later = googletest_xml;
  replace_all(later, "10:00:00", "10:00:01");
  const Digest uid = parse_junit(googletest_xml, "").uid;
  EXPECT_EQ(parse_junit(windows, "").uid, uid);
  EXPECT_EQ(parse_junit(wide, "").uid, uid);
  EXPECT_NE(parse_junit(later, "").uid, uid);
}

TEST(Junit, RefusalsNameTheFileAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "not well-formed XML at line 1"},
      {googletest_xml.substr(0, 200), "not well-formed XML at line 4"},
      {"<Site/>", "its root is <Site>"},
      {"<testsuite/><testsuite/>", "several reports"},
      {"<testsuite timestamp='noon'/>", "\"noon\" is not an ISO 8601 timestamp"},
      {"<testsuite><testcase/></testsuite>", "has no name"},
      {"<testsuite><testcase name='a' time='nan'/></testsuite>", "the time of a is \"nan\""},
      {"<testsuite><testcase name='a' time='-1'/></testsuite>", "the time of a is \"-1\""}};
  for (const auto& [xml, cause] : cases) {
    const std::string refusal = refusal_of(xml);
    EXPECT_TRUE(refusal.starts_with("cannot import r.xml: ")) << refusal;
    EXPECT_NE(refusal.find(cause), std::string::npos) << refusal;
  }
}

TEST(Junit, DamagedFilesAreReadOrRefused) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string xml = googletest_xml;
    for (int count = 0; count < 3; ++count)
      xml[random() % xml.size()] = static_cast<char>(random());
    const std::string answer = refusal_of(xml);
    EXPECT_TRUE(answer.starts_with("read ") || answer.starts_with("cannot import")) << answer;
  }
}

}  // namespace
}  // namespace paretest
