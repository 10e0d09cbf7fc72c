#pragma once

// What a case inherits is recorded only when it runs after the others, in their own order. Where
// that order has changed, or the case has never run in it, its recording says too little.

#include <functional>
#include <span>
#include <vector>

#include "planning/suite.h"

namespace paretest {

/// The positions of the cases that may find other state now that they stand in `order`: those that
/// have changed places with one that `inherits`, and each later one that does. Both orders hold
/// digests of names, as LaunchState::cases does.
[[nodiscard]] std::vector<std::size_t> displaced_cases(
    std::span<const Digest> order, std::span<const Digest> recorded_order,
    const std::function<bool(std::size_t position)>& inherits);

/// Raises the displaced cases of one launch, and the unplaced ones that a change may have reached.
/// `tests` are in their present order.
void spread_through_case_order(std::span<Test> tests, std::span<const Digest> recorded_order);

}  // namespace paretest
