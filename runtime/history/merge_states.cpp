// Every stored value belongs to a group that carries the time of the run that set it, and a merge
// takes the greater group, comparing that time first. A maximum is the same in any order and after
// any repetition. The groups are: a launch's name, overhead and listing; its list of cases; and a
// test's outcome with its times and recording.
//
// A recording names the code that it was made on, so the newest may come from any branch: on
// another branch, the test is simply affected. Times need no conversion: see planning/timing.h.

#include "history/merge_states.h"

#include <algorithm>
#include <tuple>

#include "history/compaction.h"
#include "history/recording_store.h"
#include "history/suite_state.h"

namespace paretest {
namespace {

struct LaunchRow {
  std::int64_t id = 0;
  std::string configuration;
  Digest key = 0;
  std::string name;
  Microseconds overhead_us = 0;
  Digest listed = 0;
  Microseconds last_run_us = 0;
  std::string cases;
  Microseconds cases_us = 0;

  bool read(Query& rows) {
    return rows.next(id, configuration, key, name, overhead_us, listed, last_run_us, cases,
                     cases_us);
  }
  auto heading() { return std::tie(last_run_us, listed, name, overhead_us); }
  auto inventory() { return std::tie(cases_us, cases); }
};

struct TestRow {
  TestId test = 0;
  TestState state;
  std::string recording;

  bool read(Query& rows) {
    std::int64_t launch_id = 0;
    std::string outcome;
    if (!rows.next(launch_id, test, outcome, state.last_run_us, state.judged_us, state.cpu_us,
                   state.wait_us, state.suite_us, state.instructions, state.command,
                   state.declared_inputs, recording)) {
      return false;
    }
    state.outcome = outcome_named(outcome);
    return true;
  }

  /// A test that has only been skipped has never been judged. At equal times, a failure wins.
  [[nodiscard]] auto rank() const {
    return std::tuple(state.judged_us, state.judged_us == 0 ? state.last_run_us : 0, state.outcome,
                      state.cpu_us, state.wait_us, state.suite_us, state.instructions,
                      state.command, state.declared_inputs);
  }
};

class StateMerger {
 public:
  StateMerger(History& from, History& into, TestNames& into_names)
      : from_(from),
        into_(into),
        from_names_(from),
        into_names_(into_names),
        from_catalog_(read_catalog(from)),
        into_catalog_(read_catalog(into)) {}

  std::size_t merge() {
    Query launches(from_, "SELECT * FROM launch");
    for (LaunchRow theirs; theirs.read(launches);) {
      const std::int64_t launch_id = merge_launch(theirs);
      their_tests_.with(theirs.id);
      for (TestRow test; test.read(their_tests_);) merge_test(launch_id, test);
    }
    write_catalog(into_, into_catalog_);
    into_objects_.drop_unused();
    return changed_;
  }

 private:
  /// Returns the launch's id in `into_`.
  std::int64_t merge_launch(LaunchRow& theirs) {
    LaunchRow ours;
    std::optional<std::int64_t> id;
    if (ours.read(our_launch_.with(theirs.configuration, theirs.key))) {
      if (ours.heading() >= theirs.heading() && ours.inventory() >= theirs.inventory())
        return ours.id;
      id = ours.id;
    }
    const LaunchRow& heading = id && ours.heading() > theirs.heading() ? ours : theirs;
    const LaunchRow& inventory = id && ours.inventory() > theirs.inventory() ? ours : theirs;
    put_launch_.run(id, theirs.configuration, theirs.key, heading.name, heading.overhead_us,
                    heading.listed, heading.last_run_us, Blob{inventory.cases}, inventory.cases_us);
    return into_.getLastInsertRowid();
  }

  void merge_test(std::int64_t launch_id, const TestRow& theirs) {
    const TestId test = into_names_.intern(from_names_[theirs.test]);
    TestRow ours;
    const bool known = ours.read(our_test_.with(launch_id, test));
    const Microseconds last_run_us = std::max(ours.state.last_run_us, theirs.state.last_run_us);
    if (!known || theirs.rank() > ours.rank()) {
      ours.state = theirs.state;
      ours.recording = into_objects_.store(
          translator_.translate(from_objects_.load(theirs.recording, from_catalog_.size())));
    } else if (last_run_us == ours.state.last_run_us) {
      return;
    }
    const TestState& state = ours.state;
    put_test_.run(launch_id, test, name_of(state.outcome), last_run_us, state.judged_us,
                  state.cpu_us, state.wait_us, state.suite_us, state.instructions, state.command,
                  state.declared_inputs, Blob{ours.recording});
    ++changed_;
  }

  History& from_;
  History& into_;
  TestNames from_names_;
  TestNames& into_names_;
  FunctionCatalog from_catalog_;
  FunctionCatalog into_catalog_;
  Translator translator_{from_catalog_, into_catalog_};
  RecordingStore from_objects_{from_};
  RecordingStore into_objects_{into_};
  Query their_tests_{from_, "SELECT * FROM test_state WHERE launch_id = ?"};
  Query our_launch_{into_, "SELECT * FROM launch WHERE configuration = ? AND key = ?"};
  Query our_test_{into_, "SELECT * FROM test_state WHERE launch_id = ? AND test_id = ?"};
  Query put_launch_{into_, "REPLACE INTO launch VALUES (?,?,?,?,?, ?,?,?,?)"};
  Query put_test_{into_, "REPLACE INTO test_state VALUES (?,?,?,?,?, ?,?,?,?,?, ?,?)"};
  std::size_t changed_ = 0;
};

}  // namespace

std::size_t merge_states(History& from, History& into, TestNames& into_names) {
  return StateMerger(from, into, into_names).merge();
}

}  // namespace paretest
