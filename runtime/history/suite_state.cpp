#include "history/suite_state.h"

#include <algorithm>

#include "history/recording_store.h"
#include "support/bytes.h"

namespace paretest {
namespace {

/// A merge deletes no state, or its result would depend on the order of merging. So a launch can
/// have states from before its program lost a case.
void keep_listed_tests(LaunchState& launch) {
  const auto is_at = [](const TestState& test, Digest name) {
    return digest_of(test.name) == name;
  };
  if (std::ranges::equal(launch.tests, launch.cases, is_at)) return;
  std::unordered_map<Digest, std::size_t> positions;
  for (const Digest name : launch.cases) positions.emplace(name, positions.size());
  std::vector<std::pair<std::size_t, TestState*>> order;
  for (TestState& test : launch.tests) {
    if (const auto listed = positions.find(digest_of(test.name)); listed != positions.end()) {
      order.emplace_back(listed->second, &test);
    } else if (launch.cases_us == 0 || test.last_run_us > launch.cases_us) {
      order.emplace_back(positions.size(), &test);
    }
  }
  std::ranges::sort(order);
  std::vector<TestState> kept;
  kept.reserve(order.size());
  for (const auto& [position, test] : order) kept.push_back(std::move(*test));
  launch.tests = std::move(kept);
}

std::string pack_cases(std::span<const Digest> cases) {
  ByteWriter writer;
  for (const Digest name : cases) writer.word(name);
  return writer.bytes();
}

}  // namespace

StateStore::StateStore(History& history, std::string configuration)
    : history_(history),
      configuration_(std::move(configuration)),
      recordings_(std::make_unique<RecordingStore>(history)) {}

StateStore::~StateStore() = default;

LaunchStates StateStore::read(const TestNames& names,
                              const std::function<bool(Digest key)>& wanted) {
  LaunchStates states;
  Query launches(
      history_,
      "SELECT id, key, name, overhead_us, listed, last_run_us, cases, cases_us FROM launch"
      " WHERE configuration = ?");
  Query tests(history_,
              "SELECT test_id, outcome, last_run_us, judged_us, cpu_us, wait_us, suite_us,"
              " instructions, command, declared_inputs, recording FROM test_state"
              " WHERE launch_id = ?");
  launches.with(configuration_);
  std::int64_t launch_id = 0;
  Blob cases;
  for (LaunchState launch;
       launches.next(launch_id, launch.key, launch.name, launch.overhead_us, launch.listed,
                     launch.last_run_us, cases, launch.cases_us);) {
    if (!wanted(launch.key)) continue;
    LaunchState& kept = states[launch.key] = launch;
    for (ByteReader reader(cases.bytes); !reader.done();) kept.cases.push_back(reader.word());
    kept.tests.reserve(kept.cases.size());
    tests.with(launch_id);
    TestId test_id = 0;
    std::string outcome;
    Blob recording;
    for (TestState test; tests.next(test_id, outcome, test.last_run_us, test.judged_us, test.cpu_us,
                                    test.wait_us, test.suite_us, test.instructions, test.command,
                                    test.declared_inputs, recording);) {
      TestState& added = kept.tests.emplace_back(test);
      added.name = names[test_id];
      added.outcome = outcome_named(outcome);
      added.unloaded = recording.bytes;
    }
    keep_listed_tests(kept);
  }
  return states;
}

void StateStore::load(TestState& test, std::size_t catalog_size) {
  if (test.unloaded.empty()) return;
  test.recording = recordings_->load(test.unloaded, catalog_size);
  test.unloaded.clear();
}

void StateStore::write(TestNames& names, const SuiteState& state, std::span<const Digest> keys) {
  write_catalog(history_, state.catalog);
  Query put_launch(history_,
                   "INSERT INTO launch VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)"
                   " ON CONFLICT DO UPDATE SET name = ?3, overhead_us = ?4, listed = ?5,"
                   " last_run_us = ?6, cases = ?7, cases_us = ?8");
  Query find_launch(history_, "SELECT id FROM launch WHERE configuration = ? AND key = ?");
  Query clear(history_,
              "DELETE FROM test_state WHERE launch_id = ?"
              " AND test_id NOT IN (SELECT value FROM json_each(?))");
  Query put_test(history_, "INSERT INTO test_state VALUES (?,?,?,?,?, ?,?,?,?,?, ?,?)");
  for (const Digest key : keys) {
    const LaunchState& launch = state.launches.at(key);
    put_launch.run(configuration_, key, launch.name, launch.overhead_us, launch.listed,
                   launch.last_run_us, Blob{pack_cases(launch.cases)}, launch.cases_us);
    std::int64_t launch_id = 0;
    find_launch.with(configuration_, key).next(launch_id);
    std::vector<TestId> unaltered;
    for (const TestState& test : launch.tests) {
      if (!test.unloaded.empty()) unaltered.push_back(names.intern(test.name));
    }
    clear.run(launch_id, json_list(unaltered));
    for (const TestState& test : launch.tests) {
      if (!test.unloaded.empty()) continue;
      put_test.run(launch_id, names.intern(test.name), name_of(test.outcome), test.last_run_us,
                   test.judged_us, test.cpu_us, test.wait_us, test.suite_us, test.instructions,
                   test.command, test.declared_inputs, Blob{recordings_->store(test.recording)});
    }
  }
  recordings_->drop_unused();
}

SuiteState read_suite_state(History& history, const TestNames& names,
                            const std::string& configuration,
                            const std::function<bool(Digest key)>& wanted) {
  StateStore store(history, configuration);
  SuiteState state{read_catalog(history), store.read(names, [](Digest) { return true; })};
  for (auto& [key, launch] : state.launches) {
    if (!wanted(key)) continue;
    for (TestState& test : launch.tests) store.load(test, state.catalog.size());
  }
  return state;
}

void write_suite_state(History& history, TestNames& names, const std::string& configuration,
                       const SuiteState& state, std::span<const Digest> keys) {
  StateStore(history, configuration).write(names, state, keys);
}

}  // namespace paretest
