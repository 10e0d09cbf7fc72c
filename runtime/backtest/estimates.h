#pragma once

// What a replay says about the next fault.

#include <optional>
#include <span>

#include "backtest/replay.h"

namespace paretest {

inline constexpr double default_confidence = 0.95;

/// A share from 0 to 1, with Wilson's 95% interval.
struct Estimate {
  double share = 0;
  double low = 0;
  double high = 1;
};

/// The share of `trials` that a strategy catches with `budget`, a share of the suite's time.
[[nodiscard]] Estimate caught_share(std::span<const Trial> trials, Strategy strategy,
                                    double budget);

/// The fewest faults from which a budget can be recommended. Requires 0 < confidence < 1.
[[nodiscard]] std::size_t faults_needed(double confidence);

/// The smallest budget, rounded up to two digits, with which Paretest catches the next fault with
/// probability `confidence` or more, provided that the next is like the past ones. Empty if there
/// are too few to tell.
[[nodiscard]] std::optional<double> recommended_budget(std::span<const Trial> faults,
                                                       double confidence);

}  // namespace paretest
