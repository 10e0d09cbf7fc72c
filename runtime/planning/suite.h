#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ctest/invocation.h"
#include "ctest/launch.h"
#include "history/deal.h"
#include "history/runs.h"
#include "history/suite_state.h"
#include "planning/identity.h"
#include "planning/own_time.h"
#include "recording/changes.h"
#include "selection/problem.h"

namespace paretest {

using LaunchIndex = std::uint32_t;

/// The unit of selection: a GoogleTest case as one launch runs it, or a whole launch of any other
/// kind. Times are predictions for the machine of the last run.
struct Test {
  std::string name;
  LaunchIndex launch = 0;
  bool is_case = false;
  const TestState* state = nullptr;  ///< Null if it has never run.
  Microseconds time_us = 0;          ///< Without its launch's overhead or its suite's set-up.
  Microseconds cpu_us = 0;           ///< The part of that in which it needs a processor.
  Microseconds suite_us = 0;
  Instructions instructions = 0;  ///< Estimated from its time where none were counted.
  Change change;
  bool pinned = false;
  std::size_t runs_waited = 0;        ///< Since it last ran.
  std::vector<std::uint32_t> faults;  ///< The past faults that it revealed.

  [[nodiscard]] bool last_failed() const {
    return state != nullptr && state->outcome != Outcome::passed &&
           state->outcome != Outcome::skipped;
  }
  [[nodiscard]] bool counted() const { return state != nullptr && state->instructions; }
  /// Whether an earlier case of its process may leave state for it.
  [[nodiscard]] bool inherits_state() const;
  /// That, or it may leave state for a later one.
  [[nodiscard]] bool shares_state() const {
    return inherits_state() || (state != nullptr && touches_globals(state->recording));
  }
};

struct SuiteLaunch {
  Launch ctest;
  Identity identity;
  Microseconds overhead_us = 0;  ///< Starting and ending its process, and ctest's time for it.
  std::vector<TestIndex> tests;  ///< Empty if it is not wanted.
  /// The launches that must run in full whenever it runs: fixtures, prerequisites and namesakes.
  std::vector<LaunchIndex> needs;
  bool divisible = true;    ///< Its cases can be left out one by one.
  bool cases_known = true;  ///< It holds no case that `tests` lacks.
};

/// The tests of a ctest command, joined with what the history and the build say about them.
struct Suite {
  std::vector<SuiteLaunch> launches;
  std::vector<Test> tests;
  std::uint32_t fault_count = 0;
  std::vector<Run> runs;  ///< Those that ctest made in this configuration, oldest first.
  std::unique_ptr<SuiteState> state;
  std::optional<Deal> open_deal;  ///< If the last run was a shard whose siblings are to come.
  Digest build_stamp = 0;
  OwnTime own_time;

  /// A test's time if it runs alone in a launch that has other cases, or else with its launch.
  [[nodiscard]] Microseconds own_time_us(const Test& test) const;
};

/// Reads what the history holds on `launches`, and finds what has changed since. Programs that may
/// have new cases are asked for them, in `scratch`. A program that has never run counts as one new
/// test, unless `list_new_programs` or there are pins: it might not stop once it has listed them.
[[nodiscard]] Suite load_suite(std::vector<Launch> launches, std::vector<Identity> identities,
                               const fs::path& ctest, Workspace& workspace, const fs::path& scratch,
                               bool list_new_programs);

/// What to do about a build of which nothing has been recorded.
enum class NewBuild { refuse, accept, list_programs };

/// The suite of a plain `ctest` in the build folder, for commands. Throws UserError to refuse.
[[nodiscard]] Suite load_build_suite(Workspace& workspace, NewBuild new_build = NewBuild::refuse);

/// What has happened to one test since `state` was stored.
[[nodiscard]] Change change_since(const TestState& state, const Identity& identity,
                                  Digest declared_inputs, ChangeFinder& finder);

}  // namespace paretest
