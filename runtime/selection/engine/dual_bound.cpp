#include "selection/engine/dual_bound.h"

#include <algorithm>
#include <cmath>

namespace paretest {

DualBound::DualBound(const Model& model, std::span<const Choice> choices,
                     std::span<const double> revenues, double price_sum, double cost_price)
    : total_value_(model.total_value) {
  double profits = 0;
  double magnitude = price_sum;
  for (TestIndex test = 0; test < model.test_count(); ++test) {
    if (choices[test] == Choice::out) continue;
    const double profit = revenues[test] - cost_price * static_cast<double>(model.costs[test]);
    if (choices[test] == Choice::in || profit > 0) {
      profits += profit;
      magnitude += revenues[test] + std::abs(profit);
    } else if (-profit < revenues[test]) {
      magnitude += revenues[test];
    }
  }
  // A sum of n terms is wrong by less than n units in the last place of the terms' magnitudes.
  const double terms = model.test_count() + model.element_count() + 16.0;
  const double least_loss = price_sum - profits - magnitude * terms * 0x1p-52;
  if (!std::isfinite(least_loss) || !std::isfinite(cost_price)) return;
  least_loss_ = least_loss;
  cost_price_ = cost_price * (1 + rounding);
}

Weight DualBound::most_value(Cost budget) const {
  const double loss = (least_loss_ - cost_price_ * static_cast<double>(budget)) * (1 - rounding);
  const double most_loss = static_cast<double>(total_value_);
  return total_value_ - static_cast<Weight>(std::ceil(std::clamp(loss, 0.0, most_loss)));
}

Cost DualBound::least_cost(Weight value) const {
  const double shortfall = -slack({0, value});
  if (shortfall <= 0) return 0;
  if (shortfall >= cost_price_ * static_cast<double>(max_total_cost)) return max_total_cost;
  return static_cast<Cost>(std::ceil(shortfall / cost_price_ * (1 - rounding)));
}

}  // namespace paretest
