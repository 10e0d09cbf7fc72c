#pragma once

// The Lagrangian bound. Give each element a price u between 0 and its weight, and cost a price λ.
// A test's *profit* is the prices of its elements less λ times its cost. Then any subset within a
// budget B leaves uncovered a weight of at least
//
//   sum of u  -  λ B  -  sum of the profits of its tests.
//
// That holds for any prices, so a bound that is worked out here, with an allowance for rounding,
// is valid however inexactly they were found.

#include <span>
#include <vector>

#include "selection/engine/goal.h"

namespace paretest {

class DualBound {
 public:
  DualBound() = default;

  /// The bound on the subsets that agree with `choices`. `revenues` has, for each test that is not
  /// out, the sum of its elements' prices.
  DualBound(const Model& model, std::span<const Choice> choices, std::span<const double> revenues,
            double price_sum, double cost_price);

  /// Negative if no subset meets `need`. Otherwise, a subset that meets it has every open test
  /// whose profit is above the slack, and none whose loss is.
  [[nodiscard]] double slack(Need need) const {
    return static_cast<double>(total_value_ - need.value) * (1 + rounding) - least_loss_ +
           cost_price_ * static_cast<double>(need.budget);
  }

  /// No subset within `budget` is worth more.
  [[nodiscard]] Weight most_value(Cost budget) const;

  /// No subset that is worth `value` costs less.
  [[nodiscard]] Cost least_cost(Weight value) const;

 private:
  static constexpr double rounding = 0x1p-49;

  Weight total_value_ = max_total_cost;
  double least_loss_ = 0;  ///< At a budget of 0.
  double cost_price_ = 0;
};

}  // namespace paretest
