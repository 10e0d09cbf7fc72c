// A row for each result would take most of a gigabyte at 10,000 tests and 1,000 runs, so a run's
// results are one compressed blob of ByteWriter numbers: their count, then a column at a time,
//   the step from the previous test id (results are sorted by it),
//   outcome + 8 * novelty,  wall_us,  cpu_us,  instructions + 1 (0 if unknown),  rank.

#include "history/runs.h"

#include <algorithm>
#include <array>
#include <utility>

#include "history/compression.h"
#include "history/failure_store.h"
#include "history/query.h"
#include "support/bytes.h"

namespace paretest {
namespace {

constexpr std::array<std::string_view, 3> kind_names = {"complete", "interrupted", "imported"};

std::string pack(std::span<const Result> unsorted) {
  std::vector<Result> results(unsorted.begin(), unsorted.end());
  std::ranges::stable_sort(
      results, [](const Result& one, const Result& other) { return one.test < other.test; });
  ByteWriter writer;
  writer.number(results.size());
  TestId previous = 0;
  for (const Result& result : results) {
    writer.number(result.test - std::exchange(previous, result.test));
  }
  for (const Result& result : results) {
    writer.number(static_cast<int>(result.outcome) + 8 * static_cast<int>(result.novelty));
  }
  for (const Result& result : results) writer.number(result.wall_us);
  for (const Result& result : results) writer.number(result.cpu_us);
  for (const Result& result : results) {
    writer.number(result.instructions ? *result.instructions + 1 : 0);
  }
  for (const Result& result : results) writer.number(result.rank);
  return compress(writer.bytes());
}

std::vector<Result> unpack(std::string_view packed) {
  const std::string bytes = decompress(packed);
  ByteReader reader(bytes);
  std::vector<Result> results(reader.count());
  TestId test = 0;
  for (Result& result : results) result.test = test += reader.number();
  for (Result& result : results) {
    const std::uint64_t code = reader.number();
    result.outcome = static_cast<Outcome>(code % 8);
    result.novelty = static_cast<Novelty>(code / 8);
  }
  for (Result& result : results) result.wall_us = static_cast<Microseconds>(reader.number());
  for (Result& result : results) result.cpu_us = static_cast<Microseconds>(reader.number());
  for (Result& result : results) {
    if (const std::uint64_t code = reader.number(); code != 0) result.instructions = code - 1;
  }
  for (Result& result : results) result.rank = reader.number();
  return results;
}

}  // namespace

bool has_run(History& history, Digest uid) {
  return Query(history, "SELECT 1 FROM run WHERE uid = ?").with(uid).next();
}

bool has_results(History& history, RunId run) {
  return Query(history, "SELECT 1 FROM run_results WHERE run_id = ?").with(run).next();
}

void write_results(History& history, RunId run, std::span<const Result> results) {
  if (results.empty()) return;
  Query(history, "INSERT INTO run_results VALUES (?, ?)").run(run, Blob{pack(results)});
}

RunId add_run(History& history, const Run& run, std::span<const Result> results,
              std::span<const Failure> failures) {
  Query(history,
        "INSERT INTO run VALUES (NULL, ?, ?,?,?,?,?, ?,?,?,?,?, ?,?,?,?,?, ?,?,?,?,?, ?,?,?)")
      .run(run.uid, kind_names.at(std::to_underlying(run.kind)), run.configuration, run.started_us,
           run.commit, run.branch, run.build_stamp, run.budget, run.jobs, run.tests_run,
           run.tests_failed, run.tests_total, run.coverage_kept, run.full_us, run.begin_us,
           run.testing_us, run.finish_us, run.listing_us, run.gap_us, run.pace, run.contention,
           run.shard, run.shard_count, run.deal);
  const RunId id = history.getLastInsertRowid();
  write_results(history, id, results);
  write_failures(history, id, failures);
  return id;
}

std::vector<Run> read_runs(History& history) {
  Query rows(history, "SELECT * FROM run ORDER BY started_us, uid");
  std::vector<Run> runs;
  Run run;
  std::string kind;
  while (rows.next(run.id, run.uid, kind, run.configuration, run.started_us, run.commit, run.branch,
                   run.build_stamp, run.budget, run.jobs, run.tests_run, run.tests_failed,
                   run.tests_total, run.coverage_kept, run.full_us, run.begin_us, run.testing_us,
                   run.finish_us, run.listing_us, run.gap_us, run.pace, run.contention, run.shard,
                   run.shard_count, run.deal)) {
    const auto* const name = std::ranges::find(kind_names, kind);
    if (name == kind_names.end()) throw MalformedBytes("a run is of an unknown kind");
    run.kind = static_cast<RunKind>(name - kind_names.begin());
    runs.push_back(run);
  }
  return runs;
}

std::vector<Result> read_results(History& history, RunId run) {
  Query row(history, "SELECT packed FROM run_results WHERE run_id = ?");
  Blob packed;
  return row.with(run).next(packed) ? unpack(packed.bytes) : std::vector<Result>{};
}

std::vector<Failure> read_failures(History& history, RunId run) {
  FailureStore store(history);
  std::vector<Failure> failures;
  for (const StoredFailure& stored : store.in_run(run)) failures.push_back(store.expand(stored));
  return failures;
}

}  // namespace paretest
