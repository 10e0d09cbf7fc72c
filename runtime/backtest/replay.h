#pragma once

// Replays a history in order, and asks of each failure how large a budget would have caught it.

#include <array>
#include <string_view>
#include <vector>

#include "history/faults.h"

namespace paretest {

enum class Strategy { paretest, recently_failed, cheapest, random };

inline constexpr std::array<Strategy, 4> all_strategies = {
    Strategy::paretest, Strategy::recently_failed, Strategy::cheapest, Strategy::random};

[[nodiscard]] std::string_view name_of(Strategy strategy);

/// A fault, or a failing run, that was there to be caught.
struct Trial {
  /// For each strategy, the share of the suite's predicted time that it had spent once it had run a
  /// failing test. The random one has a value for each of several draws.
  std::array<std::vector<float>, all_strategies.size()> needed;

  [[nodiscard]] const std::vector<float>& of(Strategy strategy) const {
    return needed[static_cast<std::size_t>(strategy)];
  }
};

/// Only runs of the whole suite are scored, since a test that did not run might have failed.
struct Replay {
  std::vector<Trial> failing_runs;
  std::vector<Trial> faults;  ///< Each in the run that first revealed it.
  std::size_t whole_runs = 0;
  std::size_t partial_runs = 0;
  std::size_t unscored_faults = 0;  ///< First revealed by a partial or pruned run.
};

/// The strategies see only what was known before each run. `ledger` says which failures count:
/// those of faults that are not dismissed.
[[nodiscard]] Replay replay_history(const Evidence& evidence, const Ledger& ledger);

}  // namespace paretest
