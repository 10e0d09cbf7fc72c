#include <gtest/gtest.h>

#include "history/clues.h"
#include "history/simulation.h"

namespace paretest {
namespace {

/// A and B execute f, C and D execute g, E executes both, and all execute h.
class Grouping : public testing::Test, public Simulation {
 protected:
  Grouping() {
    for (const char* name : {"A", "B"}) add_test(name, {"f", "h"});
    for (const char* name : {"C", "D"}) add_test(name, {"g", "h"});
    add_test("E", {"f", "g", "h"});
    for (const char* name : {"P", "Q", "R", "S", "T", "U", "V"}) add_test(name, {"h"});
    run();
  }
};

TEST_F(Grouping, OneChangeIsOneFaultHoweverLongItLasts) {
  edit("f", {"A", "B", "E"});
  EXPECT_EQ(run(), std::vector<std::string>{"new fault 1: 3 tests, suspect f"});
  for (int count = 0; count < 9; ++count) {
    edit("h");
    run();
  }
  EXPECT_EQ(summary(), "1 open: A B E");
  edit("f");
  EXPECT_EQ(run(), std::vector<std::string>{"fault 1 is fixed, after 10m 00s"});
  const Fault fault = ledger().faults.at(0);
  EXPECT_EQ(fault.first_run(), 1);
  EXPECT_EQ(fault.last_run(), 10);
  EXPECT_EQ(fault.fixed_run(), 11);
}

TEST_F(Grouping, TwoBreaksInOneRunAreTwoFaults) {
  tests["E"].location = tests["D"].location;
  edit("f", {"A", "B"});
  edit("g", {"C", "D", "E"});
  run();
  EXPECT_EQ(summary(), "1 open: A B; 2 open: C D E");
}

TEST_F(Grouping, AHarmlessSharedEditDoesNotJoinThem) {
  edit("f", {"A", "B"});
  edit("g", {"C", "D"});
  edit("h");
  run();
  EXPECT_EQ(summary(), "1 open: A B; 2 open: C D");
  EXPECT_EQ(ledger().faults.at(0).suspects, (std::vector<std::string>{"f", "h"}));
}

TEST_F(Grouping, HarmlessEditsDoNotSplitOneBreak) {
  edit("f");
  edit("g");
  edit("h", {"A", "B", "C", "D", "P"});
  run();
  EXPECT_EQ(summary(), "1 open: A B C D P");
  EXPECT_EQ(ledger().faults.at(0).suspects, std::vector<std::string>{"h"});
}

TEST_F(Grouping, SeparateFixesRevealSeparateBreaks) {
  edit("f", {"A", "B"});
  edit("h", {"P"});
  run();
  edit("f");
  run();
  EXPECT_EQ(summary(), "1 fixed: A B; 2 open: P");
}

TEST_F(Grouping, APartialFixLeavesTheFaultOpen) {
  edit("f", {"A", "B"});
  run();
  edit("f", {"B"});
  run();
  EXPECT_EQ(summary(), "1 open: A B");
}

TEST_F(Grouping, ABudgetMaySpreadOneFaultOverRuns) {
  edit("f", {"A", "B", "E"});
  run({"B"});
  run({"A", "B"});
  run({"E"});
  edit("f");
  run({"A", "B"});
  EXPECT_EQ(summary(), "1 open: B A E");
  run({"E"});
  EXPECT_EQ(summary(), "1 fixed: B A E");
}

TEST_F(Grouping, ATestThatPassedMeanwhileWasBrokenByAnotherChange) {
  edit("f", {"A"});
  run();
  edit("f", {"A", "B"});
  run();
  EXPECT_EQ(summary(), "1 open: A; 2 open: B");
}

TEST_F(Grouping, ATestBrokenTwiceDoesNotKeepTheFirstFaultOpen) {
  edit("f", {"A", "E"});
  run();
  edit("g", {"C", "E"});
  run();
  edit("f");
  run();
  EXPECT_EQ(summary(), "1 fixed: A E; 2 open: C E");
}

TEST_F(Grouping, ASecondBreakDoesNotSplitTheFirst) {
  edit("f", {"A", "E"});
  edit("h");
  run();
  edit("g", {"C", "E"});
  run();
  edit("f");
  run();
  EXPECT_EQ(summary(), "1 fixed: A E; 2 open: C E");
}

TEST_F(Grouping, ARegressionSeenInTwoConfigurationsNeedsBothToPass) {
  auto sanitized = tests;
  const auto switch_to = [&](const char* configuration) {
    next.configuration = configuration;
    tests.swap(sanitized);
  };
  switch_to("address");
  run();
  edit("f", {"A"});
  run();
  switch_to("");
  run();
  edit("f");
  run();
  EXPECT_EQ(summary(), "1 open: A");
  switch_to("address");
  run();
  EXPECT_EQ(summary(), "1 fixed: A");
}

TEST_F(Grouping, AVisitToAnotherBranchDoesNotMakeASecondFault) {
  for (const bool is_topic : {true, false, true}) {
    next.branch = is_topic ? "topic" : "main";
    edit("f", is_topic ? Names{"A"} : Names{});
    run();
  }
  EXPECT_EQ(summary(), "1 open: A");
}

TEST_F(Grouping, OneEditToATemplateOrAConstantIsOneFault) {
  add_test("W", {"int twice<int>(int)"});
  add_test("X", {"long twice<long>(long)"});
  add_test("Y", {"S_Y_Test::TestBody()"});
  add_test("Z", {"S_Z_Test::TestBody()"});
  run();
  for (const char* name : {"W", "X", "Y", "Z"}) edit(*tests[name].functions.begin(), {name});
  run();
  EXPECT_EQ(summary(), "1 open: W X; 2 open: Y Z");
}

TEST_F(Grouping, WithNoSuspectsFilesThatRecoverApartAreSeparate) {
  const auto run_blind = [&](const Names& failing) {
    for (auto& [name, test] : tests) test.seen.clear();
    run({}, failing);
  };
  run_blind({"A", "C"});
  EXPECT_EQ(summary(), "1 open: A C");
  run_blind({"C"});
  EXPECT_EQ(summary(), "1 fixed: A; 2 open: C");
}

TEST(TemplateFamily, DropsWhatDiffersBetweenInstantiations) {
  const std::map<std::string, std::string> cases = {
      {"int ns::Box<int>::get<2>(long) const", "ns::Box::get"},
      {"std::vector<int, std::allocator<int> > make<int>()", "make"},
      {"bool operator< <int>(Box<int>, Box<int>)", "operator<"},
      {"Out& ns::operator<< <int>(Out&, Box<int>)", "ns::operator<<"},
      {"Box<int>::operator()(int)", "Box::operator()"},
      {"Node Node::operator[]<int>(int const&)", "Node::operator[]"},
      {"void (anonymous namespace)::put<char>(char)", "(anonymous namespace)::put"},
      {"parse(std::vector<int> const&)", "parse(std::vector<int> const&)"},
      {"operator<<(Out&, int)", "operator<<(Out&, int)"},
      {"<source>/data/a (1).json", "<source>/data/a (1).json"},
      {"<build>/data.json", "<build>/data.json"}};
  for (const auto& [name, family] : cases) EXPECT_EQ(template_family(name), family);
}

}  // namespace
}  // namespace paretest
