#pragma once

// What the ledger is derived from, besides the failures' detail. Each piece is tied to a run and a
// test, is never changed once written, and outlives pruning. Two histories' evidence therefore
// joins by plain union.

#include <limits>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "history/failure_store.h"
#include "history/runs.h"

namespace paretest {

/// A run's place in Evidence::runs(), which is the order of time.
using RunIndex = std::int32_t;
inline constexpr RunIndex no_run = -1;
inline constexpr RunIndex never = std::numeric_limits<RunIndex>::max();

/// All of one test's attempts in one run. No bit is set if it was not in the run.
struct Verdict {
  enum Bit : std::uint8_t { pass = 1, failure = 2, present = 4, same_code = 8 };
  std::uint8_t bits = 0;

  [[nodiscard]] bool passed() const { return (bits & pass) != 0; }
  [[nodiscard]] bool failed() const { return (bits & failure) != 0; }
  [[nodiscard]] bool decided() const { return passed() || failed(); }
  /// Whether its code and inputs were those of its previous result.
  [[nodiscard]] bool unchanged() const { return (bits & same_code) != 0; }
};

/// Says that a test ran on the code and inputs that it had in an earlier run. Novelty refers to the
/// previous result in the history that recorded it, which a merge can put others after, so the
/// earlier run is named at once. Kept only next to failures.
struct SameCode {
  RunIndex run = 0;
  TestId test = 0;
  Digest since_uid = 0;
  bool has_passed = false;  ///< On this code, in this run or in its previous one.
};

enum class DecisionKind { confirm, dismiss, merge, reset };

/// One row of a user's decision: it applies to whichever fault holds this failure. The rows of one
/// decision share their time.
struct Decision {
  Microseconds decided_us = 0;
  DecisionKind kind = DecisionKind::confirm;
  RunIndex run = 0;
  TestId test = 0;
  std::string note;
};

/// A view of a history's evidence. An imported test that is known only as "Suite.Case" appears as
/// the recorded test "EXECUTABLE:Suite.Case", if there is exactly one such.
class Evidence {
 public:
  Evidence(History& history, const TestNames& names);
  ~Evidence();

  [[nodiscard]] History& history() const { return history_; }
  [[nodiscard]] const TestNames& names() const { return names_; }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] FailureStore& failures() { return failures_; }

  /// Throws MalformedBytes if there is no such run.
  [[nodiscard]] RunIndex index_of(RunId id) const;

  /// The id under which a stored test id appears.
  [[nodiscard]] TestId canonical(TestId stored) const;

  /// Indexed by test.
  [[nodiscard]] std::vector<Verdict> verdicts(RunIndex run) const;

  /// Empty if the run has been pruned.
  [[nodiscard]] std::vector<Result> results(RunIndex run) const;

  /// Null if no detail was stored.
  [[nodiscard]] const StoredFailure* failure(RunIndex run, TestId test);

  /// Those of `tests`, which are ascending.
  [[nodiscard]] std::vector<SameCode> same_code(std::span<const TestId> tests) const;

  /// Oldest first.
  [[nodiscard]] std::vector<Decision> decisions() const;

  void add(std::span<const Decision> decision);

  /// Stores the evidence of a run that add_run() has stored. Returns the tests that failed in it,
  /// or had last failed on its code. Ascending.
  std::vector<TestId> add(RunId id, std::span<const Result> results);

  /// Stores the verdicts of the runs that have none.
  void complete();

 private:
  void find_aliases();
  [[nodiscard]] std::vector<SameCode> link(RunIndex run, const std::vector<Verdict>& now,
                                           const std::vector<bool>& compiled);
  [[nodiscard]] bool suspects_an_input(RunIndex run, TestId test);

  History& history_;
  const TestNames& names_;
  std::vector<Run> runs_;
  std::vector<std::pair<RunId, RunIndex>> indexes_;  ///< Ascending.
  std::map<TestId, TestId> recorded_as_;
  std::map<TestId, TestId> imported_as_;
  FailureStore failures_;
  std::unique_ptr<Query> select_verdicts_;
};

/// Stores a run's verdicts from results that still have their launches, for a caller that adds many
/// runs and then rebuilds the ledger once.
void write_verdicts(History& history, RunId run, std::span<const Result> results,
                    std::size_t test_count);

/// Copies into `into` what it lacks of the verdicts, same-code links and decisions of `from`.
/// Requires that `into` holds all the runs of `from`.
void copy_evidence(History& from, History& into, TestNames& into_names);

}  // namespace paretest
