#pragma once

// A make-believe project that records its runs in a history, as ctest and Paretest would.

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "history/ledger.h"
#include "history/query.h"
#include "history/schema.h"

namespace paretest {

using Names = std::set<std::string>;

class Simulation {
 public:
  struct Test {
    Names functions;
    std::string location;
    Microseconds wall_us = 1000;
    std::map<std::string, int> seen;  ///< Its functions' versions when it last ran.
  };

  Simulation() {
    for (const char* step : format_steps) history.exec(step);
  }

  void add_test(const std::string& name, Names functions, Microseconds wall_us = 1000) {
    const std::string location = name.substr(0, name.find('.')) + ".cpp:" + name;
    tests[name] = {std::move(functions), location, wall_us};
  }

  /// Changes a function, after which it breaks exactly `victims`.
  void edit(const std::string& function, Names victims = {}) {
    ++versions[function];
    broken[function] = std::move(victims);
  }

  /// Runs `chosen`, or else every test. Those in `flakes` fail for no reason.
  std::vector<std::string> run(const Names& chosen = {}, const Names& flakes = {}) {
    std::vector<Result> results;
    std::vector<Failure> failures;
    std::map<std::string, std::uint32_t> passes;
    TestNames names(history);
    for (auto& [name, test] : tests) {
      if (!chosen.empty() && !chosen.contains(name)) continue;
      Result result{.test = names.intern(name), .wall_us = test.wall_us};
      result.instructions = test.wall_us * 1000;
      const std::vector<std::string> suspects = catch_up(test, result.novelty);
      const auto breaks_it = [&test_name = name](const auto& entry) {
        return entry.second.contains(test_name);
      };
      if (flakes.contains(name) || std::ranges::any_of(broken, breaks_it)) {
        result.outcome = Outcome::failed;
        failures.push_back({result.test, result.outcome, "in " + name, test.location, suspects});
      } else {
        for (const std::string& suspect : suspects) ++passes[suspect];
      }
      results.push_back(result);
    }
    for (Failure& failure : failures) {
      for (const std::string& name : failure.suspects)
        failure.suspect_passes.push_back(passes[name]);
    }
    return record(results, failures);
  }

  std::vector<std::string> record(const std::vector<Result>& results,
                                  const std::vector<Failure>& failures = {}) {
    next.started_us += 60'000'000;
    next.uid = combine(next.uid, next.started_us);
    next.tests_run = results.size();
    next.tests_total = std::max(tests.size(), results.size());
    return record_run(history, TestNames(history), next, results, failures, review);
  }

  /// Records these attempts at one test.
  void attempt(const std::string& name, Novelty novelty, const std::vector<Outcome>& outcomes) {
    std::vector<Result> results;
    results.reserve(outcomes.size());
    for (const Outcome outcome : outcomes) {
      results.push_back({TestNames(history).intern(name), outcome, novelty});
    }
    record(results);
  }

  /// Takes in another history, as `merge` does.
  void merge(Simulation& other) {
    TestNames names(history);
    const TestNames their_names(other.history);
    for (const Run& their_run : read_runs(other.history)) {
      if (has_run(history, their_run.uid)) continue;
      std::vector<Result> results = read_results(other.history, their_run.id);
      std::vector<Failure> failures = read_failures(other.history, their_run.id);
      for (Result& result : results) result.test = names.intern(their_names[result.test]);
      for (Failure& failure : failures) failure.test = names.intern(their_names[failure.test]);
      add_run(history, their_run, results, failures);
    }
    copy_evidence(other.history, history, names);
    rebuild_ledger(history);
    next.started_us = std::max(next.started_us, other.next.started_us);
  }

  /// A copy of the project and its history, as a CI job would get.
  std::unique_ptr<Simulation> fork(int job) {
    auto copy = std::make_unique<Simulation>();
    copy->tests = tests;
    copy->versions = versions;
    copy->broken = broken;
    copy->merge(*this);
    copy->next.uid = combine(next.uid, job);
    copy->next.started_us += job;
    return copy;
  }

  void decide_on(DecisionKind kind, const std::set<FaultId>& ids) {
    const TestNames names(history);
    Evidence evidence(history, names);
    std::vector<Streak> streaks;
    for (const Fault& fault : read_ledger(evidence).faults) {
      if (ids.contains(fault.id)) std::ranges::copy(fault.streaks, std::back_inserter(streaks));
    }
    decide(evidence, kind, streaks, "");
  }

  Ledger ledger() {
    const TestNames names(history);
    Evidence evidence(history, names);
    return read_ledger(evidence);
  }

  /// "1 open: A B; 2 fixed: C; flaky: D 1/4; never passed: E". Without ids, oldest first.
  std::string summary(bool with_ids = true) {
    const TestNames names(history);
    Evidence evidence(history, names);
    const Ledger found = with_ids ? read_ledger(evidence) : derive_ledger(evidence);
    std::string text;
    for (const Fault& fault : found.faults) {
      text += "; " + (with_ids ? std::to_string(fault.id) + " " : "");
      text += std::string(name_of(fault.state)) + ":";
      for (const TestId test : fault.tests()) text += " " + names[test];
    }
    for (const FlakyTest& flaky : found.flaky) {
      text += "; flaky: " + names[flaky.test] + " " + std::to_string(flaky.flaked.size());
      text += "/" + std::to_string(flaky.runs);
    }
    for (const Streak& streak : found.never_passed) text += "; never passed: " + names[streak.test];
    return text.empty() ? text : text.substr(2);
  }

  History history{":memory:", SQLite::OPEN_READWRITE};
  Review review = Review::all;
  Run next;  ///< The pattern for the runs to come.
  std::map<std::string, Test> tests;
  std::map<std::string, int> versions;
  std::map<std::string, Names> broken;

 private:
  /// Returns the functions that have changed since the test last ran.
  std::vector<std::string> catch_up(Test& test, Novelty& novelty) {
    std::vector<std::string> changed;
    for (const auto& [function, version] : test.seen) {
      if (version != versions[function]) changed.push_back(function);
    }
    if (!test.seen.empty()) novelty = changed.empty() ? Novelty::unchanged : Novelty::direct;
    for (const std::string& function : test.functions) test.seen[function] = versions[function];
    return changed;
  }
};

}  // namespace paretest
