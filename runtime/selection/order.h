#pragma once

#include <span>
#include <vector>

#include "selection/problem.h"

namespace paretest {

/// Orders `tests` so that failures show early: most new faults and coverage per unit of cost
/// first, starting afresh whenever the remaining tests add nothing.
[[nodiscard]] std::vector<TestIndex> fail_early_order(const Problem& problem,
                                                      std::span<const TestIndex> tests);

}  // namespace paretest
