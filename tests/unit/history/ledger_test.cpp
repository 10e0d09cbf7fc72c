#include <gtest/gtest.h>

#include <random>

#include "history/revealed_faults.h"
#include "history/simulation.h"

namespace paretest {
namespace {

constexpr Outcome pass = Outcome::passed;
constexpr Outcome fail = Outcome::failed;

using FaultsByTest = std::map<std::string, std::vector<std::uint32_t>>;

FaultsByTest faults_by_test(History& history) {
  const TestNames names(history);
  const RevealedFaults revealed(history, names);
  FaultsByTest all;
  for (TestId test = 0; test < names.size(); ++test) {
    for (const std::uint32_t fault : revealed.of(names[test])) all[names[test]].push_back(fault);
  }
  return all;
}

class Ledgers : public testing::Test, public Simulation {
 protected:
  Ledgers() {
    for (const char* name : {"A", "B"}) add_test(name, {"f"});
    add_test("C", {"g"});
    run();
  }

  FaultsByTest revealed() { return faults_by_test(history); }
};

TEST_F(Ledgers, AFailureOnCodeThatHasPassedIsAFlake) {
  EXPECT_EQ(run({}, {"A"}).at(0), "A is flaky: it has passed and failed on the same code");
  run({}, {"A"});
  EXPECT_EQ(summary(), "flaky: A 2/3");
  EXPECT_TRUE(revealed().empty());
}

TEST_F(Ledgers, AFaultIsWithdrawnOnceItPassesOnTheSameCode) {
  edit("f");
  run({}, {"A"});
  run({"C"});
  run({}, {"A"});
  EXPECT_EQ(summary(), "1 open: A");
  EXPECT_EQ(run().at(0), "fault 1 was a flake: it has passed on the same code");
  EXPECT_TRUE(revealed().empty());
  edit("f", {"A"});
  run();
  EXPECT_EQ(summary(), "2 open: A; flaky: A 2/5");
}

TEST_F(Ledgers, RetriesCountOncePerRun) {
  attempt("A", Novelty::direct, {fail, fail, pass});
  EXPECT_EQ(summary(), "flaky: A 1/2");
  EXPECT_EQ(read_results(history, 2).size(), 3U);
}

TEST_F(Ledgers, PassingUnderAnotherCommandIsNoRetry) {
  record({{.test = 0, .outcome = fail, .novelty = Novelty::direct, .launch = 1},
          {.test = 0, .outcome = pass, .novelty = Novelty::direct, .launch = 2}});
  EXPECT_EQ(summary(), "1 open: A");
}

TEST_F(Ledgers, OnlyAPassFixesAndOnlyAFailureBreaks) {
  for (const Outcome outcome : {Outcome::skipped, Outcome::not_run, Outcome::interrupted}) {
    attempt("A", Novelty::direct, {outcome});
  }
  EXPECT_EQ(summary(), "");
  attempt("A", Novelty::unchanged, {Outcome::crashed});
  attempt("A", Novelty::direct, {Outcome::skipped});
  EXPECT_EQ(summary(), "1 open: A");
  attempt("A", Novelty::unchanged, {pass});
  EXPECT_EQ(summary(), "1 fixed: A");
}

TEST_F(Ledgers, ANewTestIsNoRegression) {
  attempt("N", Novelty::first, {fail});
  attempt("N", Novelty::direct, {fail});
  EXPECT_EQ(summary(), "never passed: N");
  attempt("N", Novelty::direct, {pass});
  EXPECT_EQ(summary(), "");
}

TEST_F(Ledgers, AnUnknownChangeIsNoChangeOnlyForACaseInTheSameBuild) {
  next.build_stamp = 1;
  for (const char* name : {"script", "unit:Net.Waits"}) {
    for (const Outcome outcome : {pass, Outcome::timed_out, pass}) {
      attempt(name, Novelty::unknown, {outcome});
    }
  }
  next.build_stamp = 2;
  attempt("unit:Net.Waits", Novelty::unknown, {fail});
  EXPECT_EQ(summary(), "1 fixed: script; 2 open: unit:Net.Waits; flaky: unit:Net.Waits 1/4");
}

TEST_F(Ledgers, DecisionsFeedTheObjective) {
  edit("f", {"A", "B"});
  edit("g", {"C"});
  run();
  EXPECT_EQ(revealed(), (FaultsByTest{{"A", {0}}, {"B", {0}}, {"C", {1}}}));
  decide_on(DecisionKind::dismiss, {1});
  EXPECT_EQ(revealed(), (FaultsByTest{{"C", {0}}}));
  decide_on(DecisionKind::confirm, {1});
  decide_on(DecisionKind::merge, {1, 2});
  EXPECT_EQ(revealed(), (FaultsByTest{{"A", {0}}, {"B", {0}}, {"C", {0}}}));
  EXPECT_EQ(ledger().retired, (std::map<FaultId, FaultId>{{2, 1}}));
  decide_on(DecisionKind::reset, {1});
  EXPECT_EQ(summary(), "1 open: A B; 2 open: C");
}

TEST_F(Ledgers, AConfirmedFaultIsNeverAFlake) {
  edit("f");
  run({}, {"A"});
  decide_on(DecisionKind::confirm, {1});
  run();
  EXPECT_EQ(summary(), "1 fixed: A");
}

TEST_F(Ledgers, AConfirmedFlakeJoinsNoFaultThatAChangeCaused) {
  edit("f", {"A"});
  run({}, {"C"});
  const TestNames names(history);
  Evidence evidence(history, names);
  const Streak flake{.test = 2, .failed = {1}};
  decide(evidence, DecisionKind::confirm, {&flake, 1}, "");
  EXPECT_EQ(summary(), "1 open: A; 2 open: C");
}

TEST_F(Ledgers, ShardsSeeOneFault) {
  edit("f", {"A", "B"});
  const auto one = fork(1);
  const auto other = fork(2);
  one->run({"A"});
  other->run({"B", "C"});
  other->decide_on(DecisionKind::dismiss, {1});
  merge(*other);
  merge(*one);
  EXPECT_EQ(summary(), "1 dismissed: A B");
}

TEST_F(Ledgers, AnotherJobsPassDoesNotMakeAFaultAFlake) {
  const auto broken_job = fork(1);
  const auto sound_job = fork(2);
  broken_job->edit("f", {"A"});
  broken_job->run();
  sound_job->run({}, {"C"});
  merge(*broken_job);
  merge(*sound_job);
  EXPECT_EQ(summary(), "1 fixed: A; flaky: C 1/3");
}

TEST_F(Ledgers, ImportedCasesJoinTheirRecordedSelves) {
  next.kind = RunKind::imported;
  attempt("Cart.Adds", Novelty::unknown, {pass});
  attempt("Cart.Adds", Novelty::unknown, {fail});
  next.kind = RunKind::complete;
  attempt("unit:Cart.Adds", Novelty::first, {pass});
  EXPECT_EQ(summary(), "1 fixed: unit:Cart.Adds");
  EXPECT_EQ(revealed(), (FaultsByTest{{"unit:Cart.Adds", {0}}}));
}

/// Edits, breaks, flakes and budgets at random.
void wander(Simulation& project, std::mt19937& random, int runs) {
  const auto some_tests = [&](unsigned one_in, const std::string& function) {
    Names names;
    for (const auto& [name, test] : project.tests) {
      const bool fits = function.empty() || test.functions.contains(function);
      if (fits && random() % one_in == 0) names.insert(name);
    }
    return names;
  };
  for (int count = 0; count < runs; ++count) {
    for (unsigned edits = random() % 3; edits > 0; --edits) {
      const std::string function = std::to_string(random() % 5);
      project.edit(function, random() % 3 == 0 ? some_tests(2, function) : Names{});
    }
    const Names chosen = some_tests(1 + random() % 3, "");
    project.run(chosen, some_tests(25, ""));
    const std::vector<Fault> faults = project.ledger().faults;
    if (faults.empty() || random() % 4 != 0) continue;
    const auto kind = static_cast<DecisionKind>(random() % 4);
    project.decide_on(kind, {faults[random() % faults.size()].id, faults.back().id});
  }
}

TEST(RandomHistories, ReviewingOnlyUnsettledFaultsAlmostAlwaysGivesTheSame) {
  constexpr int seeds = 8;
  constexpr int runs = 30;
  int differences = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    Simulation project;
    project.review = Review::unsettled;
    for (char letter = 'A'; letter < 'M'; ++letter) {
      project.add_test({letter}, {std::to_string(random() % 5), std::to_string(random() % 5)});
    }
    for (int run = 0; run < runs; ++run) {
      project.next.branch = seed % 2 == 0 && random() % 3 == 0 ? "topic" : "main";
      wander(project, random, 1);
      const FaultsByTest quick = faults_by_test(project.history);
      project.history.exec("SAVEPOINT quick");
      rebuild_ledger(project.history);
      const FaultsByTest full = faults_by_test(project.history);
      // However streaks are grouped, no test that revealed a fault is lost or made up.
      EXPECT_EQ(quick.size(), full.size()) << seed << " " << run;
      if (quick == full) project.history.exec("ROLLBACK TO quick");
      project.history.exec("RELEASE quick");
      differences += quick == full ? 0 : 1;
    }
  }
  EXPECT_LE(differences, seeds * runs / 50);
}

TEST(RandomHistories, MergingInAnyOrderAndPruningChangeNothing) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Simulation base;
    for (char letter = 'A'; letter < 'M'; ++letter) {
      base.add_test({letter}, {std::to_string(random() % 5), std::to_string(random() % 5)});
    }
    wander(base, random, 6);
    std::vector<std::unique_ptr<Simulation>> jobs;
    for (int job = 1; job <= 3; ++job) wander(*jobs.emplace_back(base.fork(job)), random, 5);

    // Recording kept the stored faults as a rebuild leaves them.
    Simulation& first = *jobs[0];
    const FaultsByTest recorded = faults_by_test(first.history);
    rebuild_ledger(first.history);
    EXPECT_EQ(faults_by_test(first.history), recorded) << seed;

    Simulation forwards;
    Simulation backwards;
    for (const int job : {0, 1, 2}) forwards.merge(*jobs[job]);
    for (const auto& job : jobs) job->history.exec("DELETE FROM run_results");
    for (const int job : {2, 1, 2, 0}) backwards.merge(*jobs[job]);
    EXPECT_EQ(forwards.summary(false), backwards.summary(false)) << seed;
    EXPECT_EQ(faults_by_test(forwards.history), faults_by_test(backwards.history)) << seed;

    const std::string before = forwards.summary();
    forwards.merge(backwards);
    EXPECT_EQ(forwards.summary(), before) << seed;
  }
}

}  // namespace
}  // namespace paretest
