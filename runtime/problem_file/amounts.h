#pragma once

// Amounts that users give in a problem's own units. Both functions throw UserError for bad text.

#include <string_view>

#include "selection/problem.h"

namespace paretest {

/// A budget: a number such as "1200" or "2e9", rounded down, or a share of `whole` such as "10%".
[[nodiscard]] Cost parse_cost(std::string_view text, Cost whole);

/// A share of `whole` such as "95%", rounded up.
[[nodiscard]] Weight parse_coverage(std::string_view text, Weight whole);

}  // namespace paretest
