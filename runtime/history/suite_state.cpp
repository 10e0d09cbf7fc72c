#include "history/suite_state.h"

#include "history/recording_store.h"

namespace paretest {

SuiteState read_suite_state(History& history, const TestNames& names,
                            const std::string& configuration,
                            const std::function<bool(Digest key)>& wanted) {
  SuiteState state{read_catalog(history)};
  RecordingStore store(history);
  Query launches(history,
                 "SELECT id, key, name, overhead_us, listed FROM launch WHERE configuration = ?");
  Query tests(history,
              "SELECT test_id, outcome, last_run_us, cpu_us, wait_us, suite_us, instructions,"
              " command, declared_inputs, recording FROM test_state WHERE launch_id = ?");
  launches.with(configuration);
  std::int64_t launch_id = 0;
  for (LaunchState launch;
       launches.next(launch_id, launch.key, launch.name, launch.overhead_us, launch.listed);) {
    LaunchState& kept = state.launches[launch.key] = launch;
    tests.with(launch_id);
    TestId test_id = 0;
    std::string outcome;
    Blob recording;
    for (TestState test;
         tests.next(test_id, outcome, test.last_run_us, test.cpu_us, test.wait_us, test.suite_us,
                    test.instructions, test.command, test.declared_inputs, recording);) {
      TestState& added = kept.tests.emplace_back(test);
      added.name = names[test_id];
      added.outcome = outcome_named(outcome);
      if (wanted(launch.key)) added.recording = store.load(recording.bytes, state.catalog.size());
    }
  }
  return state;
}

void write_suite_state(History& history, TestNames& names, const std::string& configuration,
                       const SuiteState& state, std::span<const Digest> keys) {
  write_catalog(history, state.catalog);
  RecordingStore store(history);
  Query put_launch(history,
                   "INSERT INTO launch VALUES (NULL, ?1, ?2, ?3, ?4, ?5)"
                   " ON CONFLICT DO UPDATE SET name = ?3, overhead_us = ?4, listed = ?5");
  Query find_launch(history, "SELECT id FROM launch WHERE configuration = ? AND key = ?");
  Query clear(history, "DELETE FROM test_state WHERE launch_id = ?");
  Query put_test(history, "INSERT INTO test_state VALUES (?,?,?,?,?, ?,?,?,?,?, ?)");
  for (const Digest key : keys) {
    const LaunchState& launch = state.launches.at(key);
    put_launch.run(configuration, key, launch.name, launch.overhead_us, launch.listed);
    std::int64_t launch_id = 0;
    find_launch.with(configuration, key).next(launch_id);
    clear.run(launch_id);
    for (const TestState& test : launch.tests) {
      put_test.run(launch_id, names.intern(test.name), name_of(test.outcome), test.last_run_us,
                   test.cpu_us, test.wait_us, test.suite_us, test.instructions, test.command,
                   test.declared_inputs, Blob{store.store(test.recording)});
    }
  }
  store.drop_unused();
}

}  // namespace paretest
