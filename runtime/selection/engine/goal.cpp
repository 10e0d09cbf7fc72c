#include "selection/engine/goal.h"

namespace paretest {

NarrowedGoal::NarrowedGoal(Goal& parent, const Model& parent_model, const Submodel& submodel)
    : parent_(parent), submodel_(submodel), taken_(words_for(parent_model.test_count())) {
  for (const TestIndex test : submodel.taken) flip_bit(taken_, test);
  value_step_ = common_step(submodel.model.weights);
}

bool NarrowedGoal::wants(Cost cost, Weight value) const {
  return parent_.wants(cost + submodel_.taken_cost, value + submodel_.taken_value);
}

void NarrowedGoal::accept(Cost cost, Weight value, const Bits& tests) {
  Bits lifted = taken_;
  for_each_bit(tests, [&](TestIndex test) { flip_bit(lifted, submodel_.origins[test]); });
  parent_.accept(cost + submodel_.taken_cost, value + submodel_.taken_value, lifted);
}

void NarrowedGoal::list_needs(CostRange range, std::vector<Need>& needs) const {
  parent_.list_needs({range.low + submodel_.taken_cost, range.high + submodel_.taken_cost}, needs);
  for (Need& need : needs) {
    need.budget -= submodel_.taken_cost;
    need.value = std::max<Weight>(need.value - submodel_.taken_value, 0);
    if (value_step_ > 1) need.value = (need.value + value_step_ - 1) / value_step_ * value_step_;
  }
}

CostRange NarrowedGoal::narrowed(CostRange range) const {
  return {std::max<Cost>(range.low - submodel_.taken_cost, 0), range.high - submodel_.taken_cost};
}

}  // namespace paretest
