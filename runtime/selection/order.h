#pragma once

#include <optional>
#include <span>
#include <vector>

#include "selection/problem.h"

namespace paretest {

/// Orders `tests` so that failures show early: most new faults and coverage per unit of cost
/// first, starting afresh whenever the remaining tests add nothing. Once that has taken a few
/// passes over the problem, the rest follow by what each is worth alone.
[[nodiscard]] std::vector<TestIndex> fail_early_order(const Problem& problem,
                                                      std::span<const TestIndex> tests);

/// The average percentage of faults detected, as shares from 0 to 1. Higher is earlier.
struct Detection {
  double apfd = 0;   ///< By position in the order.
  double apfdc = 0;  ///< By cost spent, with all faults equally severe.
};

/// Scores `order` on the faults that it reveals. Empty if there are none.
[[nodiscard]] std::optional<Detection> detection_of(const Problem& problem,
                                                    std::span<const TestIndex> order);

}  // namespace paretest
