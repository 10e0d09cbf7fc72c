#include "spool/trace.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "spool/run_folder.h"

namespace paretest {
namespace {

using spool_format::PathUse;
using spool_format::Record;
using Texts = std::vector<std::string>;

std::vector<Trace> read_log(std::string_view log) {
  const RunFolder folder;
  folder.write("1.trace", log);
  return read_traces(folder.path());
}

bool is_in_doubt(const Trace& trace) {
  return std::ranges::any_of(trace.startup,
                             [](const auto& activity) { return !activity->unknown.empty(); });
}

Log two_cases() {
  Log log;
  log.counts("\1\1").start_suite(100).counts("\2\1");
  log.boundary(Record::case_start, 110, "S.A").counts("\3\1").pass(150);
  log.boundary(Record::case_start, 152, "S.B").path(PathUse::read, "/data").counts("\4\1");
  return log.pass(250).finish(255);
}

TEST(Trace, BooksEveryMicrosecondOfASuiteOnce) {
  const Trace trace = read_log(two_cases().bytes()).at(0);
  EXPECT_EQ(trace.launch_tag, 0xabcU);
  EXPECT_EQ(trace.wall_us, 255);
  EXPECT_EQ(trace.suites.at(0).wall_us, 10 + 5);
  EXPECT_EQ(trace.cases.at(0).wall_us, 40);
  EXPECT_EQ(trace.cases.at(1).wall_us, 100);
  EXPECT_EQ(trace.cases.at(1).cpu_us, 50);
  EXPECT_TRUE(trace.finished);
  EXPECT_FALSE(is_in_doubt(trace));
}

TEST(Trace, LeavesOutUsesOfWhatTheSameStretchWrote) {
  Log log;
  log.start_suite(1).boundary(Record::case_start, 1, "S.A");
  log.path(PathUse::read, "/a/./golden").path(PathUse::write, "/a//golden");
  log.path(PathUse::write, "/a/own").path(PathUse::read, "/a/own/");
  log.path(PathUse::read, "/a/own", true).path(PathUse::read, "/a/link/../x").pass(2);
  log.boundary(Record::case_start, 2, "S.B").path(PathUse::read, "/a/own").pass(3).finish(3);
  const Trace trace = read_log(log.bytes()).at(0);
  EXPECT_EQ(trace.cases.at(0).activity.reads, (Texts{"/a/golden", "/a/link/../x"}));
  EXPECT_EQ(trace.cases.at(0).activity.writes, (Texts{"/a/golden", "/a/own"}));
  EXPECT_EQ(trace.cases.at(0).activity.static_accesses.reads, Texts{"/a/own"});
  EXPECT_EQ(trace.cases.at(1).activity.reads, Texts{"/a/own"});
}

TEST(Trace, SharesStartUpsThatDifferOnlyInTheirCounts) {
  const RunFolder folder;
  folder.write_set(0xbeef, "\7\1");
  folder.write("a.trace",
               Log(30).counts_set(0xbeef).counts("\1\1").start_suite(1).finish(2).bytes());
  folder.write("b.trace",
               Log(20).counts_set(0xbeef).counts("\1\5").start_suite(1).finish(2).bytes());
  folder.write("c.trace",
               Log(10).counts_set(0xbeef).counts("\2\1").start_suite(1).finish(2).bytes());
  const std::vector<Trace> traces = read_traces(folder.path());
  ASSERT_EQ(traces.size(), 3U);
  EXPECT_EQ(traces[0].started_us, 10);
  EXPECT_EQ(traces[0].startup.at(0)->counts.at(0).bytes, "\7\1");
  EXPECT_EQ(traces[1].startup, traces[2].startup);
  EXPECT_EQ(traces[0].startup.at(0), traces[1].startup.at(0));
  EXPECT_NE(traces[0].startup.at(1), traces[1].startup.at(1));
}

TEST(Trace, DoubtsCountsThatCannotBePlaced) {
  EXPECT_TRUE(is_in_doubt(read_log(Log().counts_set(1).start_suite(1).finish(2).bytes()).at(0)));
  EXPECT_TRUE(
      is_in_doubt(read_log(Log().counts("\1\1", 5).start_suite(1).finish(2).bytes()).at(0)));

  const RunFolder folder;
  folder.write("1.set", "checksum\1\1");
  folder.write("1.trace", Log().counts_set(1).start_suite(1).finish(2).bytes());
  EXPECT_TRUE(is_in_doubt(read_traces(folder.path()).at(0)));
}

TEST(Trace, GivesNoneForOtherVersionsOrProcessesThatRanNoTests) {
  EXPECT_TRUE(read_log(Log(1, spool_format::version + 1).start_suite(1).finish(2).bytes()).empty());
  EXPECT_TRUE(read_log(Log().counts("\1\1").bytes()).empty());
  EXPECT_TRUE(read_traces("/no/such/folder").empty());
}

/// Whatever survives is a true beginning of the whole, and is never taken for complete.
void expect_doubted_prefix(const RunFolder& folder, const Trace& whole) {
  for (const Trace& trace : read_traces(folder.path())) {
    EXPECT_TRUE(is_in_doubt(trace));
    ASSERT_LE(trace.cases.size(), whole.cases.size());
    for (std::size_t i = 0; i < trace.cases.size(); ++i) {
      EXPECT_EQ(trace.cases[i].name, whole.cases[i].name);
      if (trace.cases[i].end == CaseEnd::unfinished) continue;
      EXPECT_EQ(trace.cases[i].activity.counts.at(0).bytes,
                whole.cases[i].activity.counts[0].bytes);
      EXPECT_EQ(trace.cases[i].activity.reads, whole.cases[i].activity.reads);
    }
  }
}

TEST(Trace, SurvivesEveryTruncationAndRandomDamage) {
  const std::string log = two_cases().bytes();
  const Trace whole = read_log(log).at(0);
  const RunFolder folder;
  for (std::size_t size = 0; size < log.size(); ++size) {
    folder.write("1.trace", log.substr(0, size));
    expect_doubted_prefix(folder, whole);
  }
  EXPECT_EQ(read_traces(folder.path()).at(0).cases.at(1).end, CaseEnd::passed);

  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string damaged = log;
    char& byte = damaged[random() % log.size()];
    byte = static_cast<char>(byte ^ static_cast<char>(1 + random() % 255));
    folder.write("1.trace", damaged);
    expect_doubted_prefix(folder, whole);
  }
}

}  // namespace
}  // namespace paretest
