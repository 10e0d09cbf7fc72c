#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "history/deal.h"
#include "history/ledger.h"
#include "history/suite_state.h"

namespace paretest {

/// A make-believe run of one launch, whose case X executes the functions "X" and "shared".
struct Job {
  static constexpr Digest launch_key = 7;

  Run run{.configuration = "Debug"};
  std::vector<std::string> cases = {"A", "B", "C"};
  std::map<std::string, Outcome> outcomes;  ///< Of the cases that run.
  Digest version = 1;                       ///< Of all the code.
  Novelty novelty = Novelty::direct;
  Deal deal;

  void store(const fs::path& path) const {
    update_history(path, [&](History& history) {
      TestNames names(history);
      SuiteState state =
          read_suite_state(history, names, run.configuration, [](Digest) { return true; });
      LaunchState& launch = state.launches[launch_key];
      launch = {launch_key, "unit", 9, version, launch.tests, run.started_us, {}, run.started_us};
      for (const std::string& name : cases) launch.cases.push_back(digest_of(name));
      std::erase_if(launch.tests, [&](const TestState& test) {
        return std::ranges::count(cases, test.name) == 0;
      });
      std::vector<Result> results;
      std::vector<Failure> failures;
      for (const auto& [name, outcome] : outcomes) {
        update(launch, state.catalog, name, outcome);
        results.push_back({names.intern(name), outcome, novelty, 30, 20, 1000 + version});
        if (!is_failure(outcome)) continue;
        failures.push_back(
            {names.intern(name), outcome, "in " + name, "unit.cpp:4", {"shared()"}, {0}});
      }
      write_suite_state(history, names, run.configuration, state, {&launch_key, 1});
      Run stored = run;
      stored.uid = run.uid != 0 ? run.uid : run.started_us;
      note_deal(history, stored, deal, read_runs(history));
      record_run(history, names, stored, results, failures);
    });
  }

 private:
  void update(LaunchState& launch, FunctionCatalog& catalog, const std::string& name,
              Outcome outcome) const {
    auto test = std::ranges::find(launch.tests, name, &TestState::name);
    if (test == launch.tests.end()) test = launch.tests.insert(test, {name, Outcome::skipped});
    test->last_run_us = run.started_us;
    if (outcome == Outcome::skipped) return;
    Footprint footprint{.inputs = {{InputKind::file, "<source>/" + name + ".json", version}}};
    for (const std::string& symbol : {name, std::string("shared")}) {
      const Digest key = digest_of(symbol) % 1000;
      const FunctionVersion function{key, key + 1000 * version, symbol, "~flow"};
      footprint.blocks.push_back({catalog.intern(function), 0, version});
    }
    std::ranges::sort(footprint.blocks, {}, &BlockWord::function);
    *test = {name, outcome, run.started_us, 20, 10, 3, 1000 + version, 5, 6};
    test->judged_us = run.started_us;
    test->recording = {
        std::make_shared<ProgramVersion>(ProgramVersion{{"<build>/unit"}, version, {8, 9}}),
        {{Role::own, std::make_shared<Footprint>(footprint)}}};
  }
};

}  // namespace paretest
