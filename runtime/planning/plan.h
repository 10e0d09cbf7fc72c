#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planning/requirements.h"
#include "planning/settings.h"
#include "selection/select.h"

namespace paretest {

/// The step of planning that took a test, or else why none did.
enum class Reason {
  everything,  ///< There is no budget, or no history.
  pinned,
  needed,  ///< A chosen test needs it, or it cannot be parted from one.
  last_failed,
  is_new,
  affected,
  pareto,
  rotation,
  spare,        ///< Budget was left over.
  placeholder,  ///< The share is empty, but ctest was told that it must run something.
  probe,        ///< Nothing fits by the times of a busy machine, so these are measured afresh.
  dealt,        ///< An earlier shard on this history planned it.
  // Left out:
  no_room,
  unaffected,
  other_shard,
};

struct PlanRequest {
  Budget budget;
  Shard shard;
  int jobs = 1;
  int cores = 1;
  int repeats = 1;
  bool needs_a_test = false;
  SearchOptions search;  ///< Its effort is scaled down to suit a hook that runs every time.
};

/// What one ctest command is to run.
struct Plan {
  std::vector<Reason> reasons;   ///< For each test of the suite.
  std::vector<TestIndex> order;  ///< The chosen tests, those most likely to fail first.
  std::vector<LaunchIndex> launch_order;

  Microseconds time_us = 0;  ///< Predicted for the chosen tests, without Paretest's own time.
  Microseconds full_us = 0;  ///< The same for the whole suite.
  Microseconds own_us = 0;   ///< Paretest's own time, with storing the chosen tests.
  bool pins_overrun = false;
  Deal deal;  ///< Empty without shards.

  // Over all shards, or over its own tests for one that divides by name:
  Weight coverage = 0;
  Weight full_coverage = 0;
  std::size_t faults = 0;
  std::size_t full_faults = 0;
  /// The best possible choice for coverage and faults is at most this share better than the plan's:
  /// 0 if it is proved optimal. Empty if no budget was left for that choice.
  std::optional<double> gap;
  std::vector<TestIndex> urgent_left_out;  ///< New, last-failed or affected, but without room.
  Microseconds urgent_left_out_us = 0;     ///< The further time that they need.
  std::size_t too_long = 0;                ///< Tests that would not fit even alone.

  [[nodiscard]] bool chosen(TestIndex test) const { return reasons[test] < Reason::no_room; }
};

/// Spends a budget as docs/budgets.md describes. Equal inputs give an equal plan.
/// Throws UserError if the budget fits no test.
[[nodiscard]] Plan make_plan(const Suite& suite, const Requirements& requirements,
                             const PlanRequest& request);

}  // namespace paretest
