#pragma once

#include <array>

namespace paretest {

/// SQLite's application_id of a history: "PTst".
inline constexpr int history_application_id = 0x50547374;

inline constexpr const char* first_schema = R"sql(
CREATE TABLE test (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);

CREATE TABLE run (
  id INTEGER PRIMARY KEY,
  uid INTEGER NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  configuration TEXT NOT NULL,
  started_us INTEGER NOT NULL,
  git_commit TEXT NOT NULL,
  git_branch TEXT NOT NULL,
  build_stamp INTEGER NOT NULL,
  budget TEXT NOT NULL,
  jobs INTEGER NOT NULL,
  tests_run INTEGER NOT NULL,
  tests_failed INTEGER NOT NULL,
  tests_total INTEGER NOT NULL,
  coverage_kept REAL,
  full_us INTEGER NOT NULL,
  begin_us INTEGER NOT NULL,
  testing_us INTEGER NOT NULL,
  finish_us INTEGER NOT NULL,
  listing_us INTEGER NOT NULL,
  gap_us INTEGER NOT NULL,
  pace REAL NOT NULL,
  contention REAL NOT NULL,
  shard INTEGER NOT NULL,
  shard_count INTEGER NOT NULL,
  deal INTEGER NOT NULL
);

CREATE TABLE run_results (
  run_id INTEGER PRIMARY KEY REFERENCES run,
  packed BLOB NOT NULL
);

CREATE TABLE failure (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES run,
  test_id INTEGER NOT NULL REFERENCES test,
  outcome TEXT NOT NULL,
  message_id INTEGER NOT NULL REFERENCES phrase,
  location_id INTEGER NOT NULL REFERENCES phrase,
  suspects BLOB NOT NULL
);
CREATE INDEX failure_by_run ON failure (run_id);

CREATE TABLE phrase (
  id INTEGER PRIMARY KEY,
  digest INTEGER NOT NULL UNIQUE,
  text TEXT NOT NULL
);

CREATE TABLE run_verdicts (
  run_id INTEGER PRIMARY KEY REFERENCES run,
  packed BLOB NOT NULL
);

CREATE TABLE same_code (
  run_id INTEGER NOT NULL REFERENCES run,
  test_id INTEGER NOT NULL REFERENCES test,
  since_uid INTEGER NOT NULL,
  has_passed INTEGER NOT NULL,
  PRIMARY KEY (run_id, test_id)
) WITHOUT ROWID;

CREATE TABLE decision (
  decided_us INTEGER NOT NULL,
  kind TEXT NOT NULL,
  run_id INTEGER NOT NULL REFERENCES run,
  test_id INTEGER NOT NULL REFERENCES test,
  note TEXT NOT NULL,
  PRIMARY KEY (decided_us, kind, run_id, test_id)
) WITHOUT ROWID;

CREATE TABLE fault (
  id INTEGER PRIMARY KEY,
  state TEXT NOT NULL
);

CREATE TABLE fault_test (
  fault_id INTEGER NOT NULL REFERENCES fault,
  position INTEGER NOT NULL,
  test_id INTEGER NOT NULL REFERENCES test,
  first_run_id INTEGER NOT NULL REFERENCES run,
  PRIMARY KEY (fault_id, position)
) WITHOUT ROWID;

CREATE TABLE launch (
  id INTEGER PRIMARY KEY,
  configuration TEXT NOT NULL,
  key INTEGER NOT NULL,
  name TEXT NOT NULL,
  overhead_us INTEGER NOT NULL,
  listed INTEGER NOT NULL,
  last_run_us INTEGER NOT NULL,
  cases BLOB NOT NULL,
  cases_us INTEGER NOT NULL,
  UNIQUE (configuration, key)
);

CREATE TABLE test_state (
  launch_id INTEGER NOT NULL REFERENCES launch,
  test_id INTEGER NOT NULL REFERENCES test,
  outcome TEXT NOT NULL,
  last_run_us INTEGER NOT NULL,
  judged_us INTEGER NOT NULL,
  cpu_us INTEGER NOT NULL,
  wait_us INTEGER NOT NULL,
  suite_us INTEGER NOT NULL,
  instructions INTEGER,
  command INTEGER NOT NULL,
  declared_inputs INTEGER NOT NULL,
  recording BLOB NOT NULL,
  PRIMARY KEY (launch_id, test_id)
) WITHOUT ROWID;

CREATE TABLE function (
  id INTEGER PRIMARY KEY,
  key INTEGER NOT NULL,
  fingerprint INTEGER NOT NULL,
  symbol TEXT NOT NULL
);

CREATE TABLE catalog (
  functions_in_use INTEGER NOT NULL
);
INSERT INTO catalog VALUES (0);

CREATE TABLE object (
  id INTEGER PRIMARY KEY,
  digest INTEGER NOT NULL UNIQUE,
  packed BLOB NOT NULL
);

CREATE TABLE deal (
  configuration TEXT PRIMARY KEY,
  digest INTEGER NOT NULL,
  terms INTEGER NOT NULL,
  shares BLOB NOT NULL
);
)sql";

/// Item n turns a history of format n into one of format n + 1, where format 0 is an empty file.
/// A released step never changes.
inline constexpr std::array format_steps = {
    first_schema,
    "ALTER TABLE function ADD COLUMN flow BLOB NOT NULL DEFAULT x''",
};

/// SQLite's user_version.
inline constexpr int history_format = format_steps.size();

}  // namespace paretest
