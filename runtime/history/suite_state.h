#pragma once

// The latest that is known about each test of one configuration: what planning starts from.

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "history/outcome.h"
#include "history/test_names.h"
#include "recording/function_catalog.h"
#include "recording/recording.h"
#include "support/units.h"

namespace paretest {

class RecordingStore;

/// A test as one launch runs it. CPU times are as on a machine of pace 1: see Run::pace.
struct TestState {
  std::string name;
  Outcome outcome = Outcome::passed;
  Microseconds last_run_us = 0;  ///< When its last run started.
  Microseconds cpu_us = 0;       ///< Its wall time is the sum of these two. Both are smoothed.
  Microseconds wait_us = 0;
  Microseconds suite_us = 0;  ///< Its suite's set-up and tear-down.
  std::optional<Instructions> instructions;
  Digest command = 0;          ///< Of its launch's command and properties when it last ran.
  Digest declared_inputs = 0;  ///< Of the files named in paretest_inputs(), likewise.
  Microseconds judged_us = 0;  ///< When the run that decided `outcome` started. A skip does not.
  Recording recording;         ///< Has no program if the test is not a GoogleTest case.
  /// Its recording in stored form, until that is loaded. Such a state must not be altered.
  std::string unloaded;
};

/// One CTest test. It holds its GoogleTest cases, or else one test that stands for itself.
struct LaunchState {
  Digest key = 0;
  std::string name;
  Microseconds overhead_us = 0;  ///< CPU time outside its suites: start-up and exit.
  Digest listed = 0;             ///< The program and command for which `cases` is right. 0 if none.
  std::vector<TestState> tests;
  Microseconds last_run_us = 0;
  /// The digests of the names of all its tests, in order, as of the run that started at `cases_us`.
  /// Those that a shard or a budget has left out so far have no state.
  std::vector<Digest> cases;
  Microseconds cases_us = 0;

  /// Whether `tests` is all that it holds under the program and command of this listing_digest().
  [[nodiscard]] bool is_complete_for(Digest listing) const {
    return listed == listing && tests.size() == cases.size();
  }
};

using LaunchStates = std::unordered_map<Digest, LaunchState>;

struct SuiteState {
  FunctionCatalog catalog;
  LaunchStates launches;
};

/// The states of one configuration, for a caller that needs only some of their recordings.
class StateStore {
 public:
  StateStore(History& history, std::string configuration);
  ~StateStore();

  /// The launches that are `wanted`, with no recording loaded. Otherwise as read_suite_state().
  [[nodiscard]] LaunchStates read(const TestNames& names,
                                  const std::function<bool(Digest key)>& wanted);

  /// Does nothing if the recording is loaded already.
  void load(TestState& test, std::size_t catalog_size);

  /// As write_suite_state(). Footprints that this store has loaded cost nothing to write.
  void write(TestNames& names, const SuiteState& state, std::span<const Digest> keys);

 private:
  History& history_;
  std::string configuration_;
  std::unique_ptr<RecordingStore> recordings_;
};

/// Reads the launches of `configuration`. Those that `wanted` refuses come without recordings.
/// Tests are in the order of `cases`, and those that have been deleted are left out.
[[nodiscard]] SuiteState read_suite_state(History& history, const TestNames& names,
                                          const std::string& configuration,
                                          const std::function<bool(Digest key)>& wanted);

/// Replaces the stored launches that have these keys by those of `state`.
void write_suite_state(History& history, TestNames& names, const std::string& configuration,
                       const SuiteState& state, std::span<const Digest> keys);

}  // namespace paretest
