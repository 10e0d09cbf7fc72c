#include "planning/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "ctest/inventory.h"
#include "ctest/listing.h"
#include "history/revealed_faults.h"
#include "planning/case_order.h"
#include "planning/needs.h"
#include "planning/timing.h"
#include "project/revision.h"
#include "support/scratch_folder.h"
#include "support/user_error.h"

namespace paretest {
namespace {

const LaunchState* state_of(const Suite& suite, const SuiteLaunch& launch) {
  const auto found = suite.state->launches.find(launch.identity.key);
  return found == suite.state->launches.end() ? nullptr : &found->second;
}

RevealedFaults read_stored(Suite& suite, const Build& build, std::vector<StoredRun>& stored_runs) {
  std::unordered_set<Digest> wanted;
  for (const SuiteLaunch& launch : suite.launches) {
    if (launch.ctest.wanted) wanted.insert(launch.identity.key);
  }
  RevealedFaults revealed;
  read_history(
      build.history,
      [&](History& history) {
        const TestNames names(history);
        *suite.state = read_suite_state(history, names, build.configuration,
                                        [&](Digest key) { return wanted.contains(key); });
        suite.runs = read_own_runs(history, build.configuration);
        stored_runs = read_stored_runs(history, names, suite.runs);
        suite.open_deal = read_open_deal(history, build.configuration);
        revealed = RevealedFaults(history, names);
      },
      Scrutiny::state);
  suite.build_stamp = build_stamp(build);
  return revealed;
}

void read_recorded_programs(const Suite& suite, Workspace& workspace) {
  std::set<std::vector<std::string>> programs;
  for (const auto& [key, launch] : suite.state->launches) {
    for (const TestState& test : launch.tests) {
      if (test.recording.program) programs.insert(test.recording.program->modules);
    }
  }
  workspace.read_ahead(programs);
}

/// Each launch's tests as the history knows them, with their changes.
std::vector<std::vector<Test>> known_tests(const Suite& suite, Workspace& workspace) {
  ChangeFinder finder(workspace, suite.state->catalog);
  const std::vector<Digest> declared = digest_declared_inputs(workspace);
  std::vector<std::vector<Test>> tests(suite.launches.size());
  for (LaunchIndex index = 0; index < suite.launches.size(); ++index) {
    const SuiteLaunch& launch = suite.launches[index];
    const LaunchState* stored = state_of(suite, launch);
    if (!launch.ctest.wanted || stored == nullptr) continue;
    for (const TestState& state : stored->tests) {
      const Digest inputs =
          declared_inputs_of(state.name, launch.ctest.name, workspace.build(), declared);
      tests[index].push_back({.name = state.name,
                              .is_case = state.recording.program != nullptr,
                              .state = &state,
                              .change = change_since(state, launch.identity, inputs, finder)});
    }
  }
  return tests;
}

/// Whether a launch that ran GoogleTest cases might now run others.
bool may_have_new_cases(const Suite& suite, const SuiteLaunch& launch, std::span<const Test> tests,
                        Workspace& workspace) {
  if (tests.empty() || !tests[0].is_case || !launch.identity.only_test.empty()) return false;
  const Program* program = workspace.program(tests[0].state->recording.program->modules);
  if (program == nullptr || environment_chooses_cases()) return true;
  const Digest listing = listing_digest({.digest = program->digest()}, launch.identity.command);
  return !state_of(suite, launch)->is_complete_for(listing) ||
         std::ranges::any_of(tests,
                             [](const Test& test) { return test.change.reach != Reach::none; });
}

bool has_changed_program(std::span<const Test> tests, Workspace& workspace) {
  if (tests.empty() || !tests[0].is_case) return false;
  const ProgramVersion& recorded = *tests[0].state->recording.program;
  const Program* program = workspace.program(recorded.modules);
  return program != nullptr && program->digest() != recorded.digest;
}

void adopt_inventory(const SuiteLaunch& launch, const std::vector<std::string>& cases,
                     std::vector<Test>& tests) {
  std::unordered_map<std::string, Test> known;
  for (Test& test : tests) known.emplace(test.name, std::move(test));
  tests.clear();
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const std::string& listed : cases) {
    if (const auto [first, added] = positions.try_emplace(listed, tests.size()); !added) {
      tests[first->second].change.raise_to(Reach::direct, "has the same name as another case");
      continue;
    }
    const std::string name = test_name(launch.identity.executable, listed);
    const auto found = known.find(name);
    tests.push_back(found != known.end() ? found->second : Test{.name = name, .is_case = true});
  }
}

void update_cases(Suite& suite, std::vector<std::vector<Test>>& tests, const fs::path& ctest,
                  Workspace& workspace, const fs::path& scratch, bool list_new_programs) {
  std::vector<LaunchIndex> asked;
  std::vector<const Launch*> launches;
  // A program that changed is started at least once, since it may no longer start or end at all.
  std::unordered_set<std::string_view> tried;
  std::unordered_set<std::string_view> broken;
  for (LaunchIndex index = 0; index < suite.launches.size(); ++index) {
    SuiteLaunch& launch = suite.launches[index];
    if (launch.identity.executable.empty()) {
      launch.cases_known = false;
    } else if (may_have_new_cases(suite, launch, tests[index], workspace) ||
               (list_new_programs && launch.ctest.wanted && tests[index].empty() &&
                launch.identity.only_test.empty()) ||
               (has_changed_program(tests[index], workspace) &&
                tried.insert(launch.identity.executable).second)) {
      asked.push_back(index);
      launches.push_back(&launch.ctest);
    }
  }
  const auto inventories = list_cases(launches, ctest.parent_path() / "cmake", scratch);
  for (std::size_t position = 0; position < asked.size(); ++position) {
    SuiteLaunch& launch = suite.launches[asked[position]];
    if (const Inventory& inventory = inventories[position]) {
      adopt_inventory(launch, *inventory, tests[asked[position]]);
      continue;
    }
    launch.cases_known = false;
    broken.insert(launch.identity.executable);
  }
  for (LaunchIndex index = 0; index < suite.launches.size(); ++index) {
    if (!broken.contains(suite.launches[index].identity.executable)) continue;
    for (Test& test : tests[index]) {
      test.change.raise_to(Reach::direct, "is in a program that no longer lists its cases");
    }
  }
}

void add_tests(Suite& suite, LaunchIndex index, std::vector<Test> tests, const Build& build,
               const RevealedFaults& revealed) {
  SuiteLaunch& launch = suite.launches[index];
  if (tests.empty()) {
    const std::string& only = launch.identity.only_test;
    tests.push_back({.name = only.empty() ? launch.ctest.name : only, .is_case = !only.empty()});
  }
  for (Test& test : tests) {
    test.launch = index;
    test.pinned = std::ranges::any_of(build.pins, [&](const std::string& pin) {
      return matches_test(pin, test.name, launch.ctest.name);
    });
    if (const auto faults = revealed.of(test.name); !faults.empty()) {
      test.faults.assign(faults.begin(), faults.end());
      suite.fault_count = std::max(suite.fault_count, faults.back() + 1);
    }
    if (test.state != nullptr) {
      test.runs_waited =
          suite.runs.end() - std::ranges::partition_point(suite.runs, [&](const Run& run) {
            return run.started_us <= test.state->last_run_us;
          });
    }
    launch.tests.push_back(suite.tests.size());
    suite.tests.push_back(std::move(test));
  }
}

/// What a fixture or prerequisite leaves behind, such as a running server, is in no recording.
void spread_through_needs(Suite& suite) {
  std::vector<Reach> reaches;
  for (const SuiteLaunch& launch : suite.launches) {
    Reach& reach = reaches.emplace_back(Reach::none);
    for (const TestIndex index : launch.tests) {
      const Test& test = suite.tests[index];
      reach = std::max(reach, test.state == nullptr ? Reach::direct : test.change.reach);
    }
  }
  for (Test& test : suite.tests) {
    const Launch& own = suite.launches[test.launch].ctest;
    for (const LaunchIndex need : suite.launches[test.launch].needs) {
      const Launch& needed = suite.launches[need].ctest;
      if (reaches[need] <= test.change.reach || needed.name == own.name ||
          (!needed.fixtures_cleanup.empty() && needed.fixtures_setup.empty())) {
        continue;
      }
      const bool changed = reaches[need] > Reach::unknown;
      test.change.raise_to(
          std::min(reaches[need], Reach::indirect),
          fmt::format("runs after {}, {}", needed.name,
                      changed ? "which a change reaches" : "whose effects are not recorded"));
    }
  }
}

}  // namespace

bool Test::inherits_state() const {
  return state != nullptr && paretest::inherits_state(state->recording);
}

Microseconds Suite::own_time_us(const Test& test) const {
  const SuiteLaunch& launch = launches[test.launch];
  return test.time_us + (launch.tests.size() == 1 ? launch.overhead_us + test.suite_us : 0);
}

Change change_since(const TestState& state, const Identity& identity, Digest declared_inputs,
                    ChangeFinder& finder) {
  Change change;
  if (state.recording.program) change = finder.since(state.recording);
  if (state.command == 0) {
    change.raise_to(Reach::direct, "may be the cause of its program's last failure");
  } else if (state.command != identity.command) {
    change.raise_to(Reach::direct, "has a changed command, script or CTest property");
  }
  if (state.declared_inputs != declared_inputs) {
    change.raise_to(Reach::direct, "has a changed input among those of paretest_inputs()");
  }
  if (!state.recording.program) {
    change.raise_to(Reach::unknown,
                    "is not a recorded GoogleTest case, so what it uses is unknown");
  }
  if (identity.executable.empty()) {
    change.raise_to(Reach::unknown, "runs through a wrapper, whose own work is not recorded");
  }
  if (state.outcome == Outcome::skipped) {
    change.raise_to(Reach::unknown, "has only been skipped, so what it uses is unknown");
  }
  return change;
}

Suite load_suite(std::vector<Launch> launches, std::vector<Identity> identities,
                 const fs::path& ctest, Workspace& workspace, const fs::path& scratch,
                 bool list_new_programs) {
  Suite suite{.state = std::make_unique<SuiteState>()};
  for (std::size_t index = 0; index < launches.size(); ++index) {
    suite.launches.push_back({std::move(launches[index]), std::move(identities[index])});
  }
  std::vector<StoredRun> stored_runs;
  const RevealedFaults revealed = read_stored(suite, workspace.build(), stored_runs);
  read_recorded_programs(suite, workspace);
  std::vector<std::vector<Test>> tests = known_tests(suite, workspace);
  // A pin may name any case of a new program.
  update_cases(suite, tests, ctest, workspace, scratch,
               list_new_programs || !workspace.build().pins.empty());
  for (LaunchIndex index = 0; index < suite.launches.size(); ++index) {
    if (!suite.launches[index].ctest.wanted) continue;
    if (const LaunchState* stored = state_of(suite, suite.launches[index])) {
      spread_through_case_order(tests[index], stored->cases);
    }
    add_tests(suite, index, std::move(tests[index]), workspace.build(), revealed);
  }
  find_needs(suite.launches);
  spread_through_needs(suite);
  predict_costs(suite);
  suite.own_time = predict_own_time(suite, stored_runs, [&](const ProgramVersion& version) {
    const Program* program = workspace.program(version.modules);
    return program != nullptr ? program->functions().size() : 0;
  });
  return suite;
}

Suite load_build_suite(Workspace& workspace, NewBuild new_build) {
  const Build& build = workspace.build();
  const ScratchFolder scratch;
  std::vector<Launch> launches = list_all_launches(build, scratch.path());
  std::vector<Identity> identities = identify(launches, workspace);
  Suite suite = load_suite(std::move(launches), std::move(identities), build.ctest, workspace,
                           scratch.path(), new_build == NewBuild::list_programs);
  if (suite.runs.empty() && new_build == NewBuild::refuse) {
    throw UserError{ExitCode::no_history,
                    fmt::format("no recorded runs of \"{}\" in {}", build.configuration,
                                build.history.string()),
                    "run ctest once to record the suite"};
  }
  return suite;
}

}  // namespace paretest
