#include "selection/engine/incumbent.h"

#include <algorithm>

namespace paretest {
namespace {

std::int64_t rounded_down(std::int64_t number, std::int64_t step) {
  return number - (number % step + step) % step;
}

}  // namespace

Incumbent::Incumbent(const Model& model, Kind kind, std::int64_t limit)
    : kind_(kind),
      limit_(limit),
      tests_(words_for(model.test_count())),
      cost_step_(common_step(model.costs)),
      value_step_(common_step(model.weights)) {
  if (kind == Kind::most_value) {
    limit_ = std::min(limit, model.total_cost);
    bound_ = model.total_value;
  } else if (limit > 0) {
    tests_ = all_bits(model.test_count());
    cost_ = model.total_cost;
    value_ = model.total_value;
  }
}

bool Incumbent::wants(Cost cost, Weight value) const {
  if (kind_ == Kind::most_value) {
    return cost <= limit_ && (value > value_ || (value == value_ && cost < cost_));
  }
  return value >= limit_ && (cost < cost_ || (cost == cost_ && value > value_));
}

void Incumbent::accept(Cost cost, Weight value, const Bits& tests) {
  cost_ = cost;
  value_ = value;
  tests_ = tests;
}

void Incumbent::list_needs(CostRange range, std::vector<Need>& needs) const {
  needs.clear();
  const Need next = need();
  if (!proved() && next.budget >= range.low) {
    needs.push_back({std::min(next.budget, range.high), next.value});
  }
}

void Incumbent::tighten(Score bound) {
  bound_ =
      std::min(bound_, rounded_down(bound, kind_ == Kind::most_value ? value_step_ : cost_step_));
}

void Incumbent::tighten(const DualBound& bound) {
  const Need next = need();
  tighten(kind_ == Kind::most_value ? bound.most_value(next.budget)
                                    : -bound.least_cost(next.value));
}

Need Incumbent::need_for(Score score) const {
  const Need need = kind_ == Kind::most_value ? Need{limit_, score} : Need{-score, limit_};
  return {rounded_down(need.budget, cost_step_), -rounded_down(-need.value, value_step_)};
}

}  // namespace paretest
