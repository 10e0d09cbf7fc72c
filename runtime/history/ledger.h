#pragma once

// Keeps the history's faults up to date, under ids that do not change.

#include <span>
#include <string>
#include <vector>

#include "history/faults.h"
#include "history/runs.h"

namespace paretest {

/// Which faults are worked out afresh after a run.
enum class Review {
  all,
  /// Those that are not fixed, and those that the run takes up again. It takes much less time in a
  /// long history. Where a fixed fault would have swayed their grouping, the next full review mends
  /// it, and read_ledger() is right meanwhile.
  unsettled,
};

/// Stores a run with add_run(), and brings the faults up to date with it.
/// Returns a line for each thing that the run's summary should say about them.
std::vector<std::string> record_run(History& history, const TestNames& names, const Run& run,
                                    std::span<const Result> results,
                                    std::span<const Failure> failures, Review review = Review::all);

/// Brings the faults up to date with runs and evidence that arrived in any other way, in any order.
/// To merge histories: add_run() the missing runs, copy_evidence(), then call this.
void rebuild_ledger(History& history);

/// The faults, ascending by id. Writes nothing.
[[nodiscard]] Ledger read_ledger(Evidence& evidence);

/// Stores one decision about the faults that hold these streaks, and applies it.
void decide(Evidence& evidence, DecisionKind kind, std::span<const Streak> streaks,
            const std::string& note);

}  // namespace paretest
