#include "selection/engine/enumerate.h"

#include "selection/engine/cover.h"

namespace paretest {
namespace {

class Enumerator {
 public:
  Enumerator(const Model& model, Goal& goal, Effort& effort)
      : model_(model), goal_(goal), effort_(effort), chosen_(model, effort), hoped_(model, effort) {
    hoped_.become(all_bits(model.test_count()));
  }

  /// Decides the first `count` tests, dearest first.
  bool decide(TestIndex count) {
    if (count == 0 || !goal_.wants(chosen_.cost() + model_.costs.front(), hoped_.value())) {
      return true;
    }
    if (effort_.exhausted()) return false;
    const TestIndex test = count - 1;
    hoped_.flip(test);
    bool complete = decide(test);
    hoped_.flip(test);
    if (complete && chosen_.worth(test) > 0) {
      chosen_.flip(test);
      chosen_.offer_to(goal_);
      complete = has_redundant_test() || decide(test);
      chosen_.flip(test);
    }
    return complete;
  }

 private:
  [[nodiscard]] bool has_redundant_test() const {
    bool found = false;
    for_each_bit(chosen_.tests(), [&](TestIndex test) { found |= chosen_.worth(test) == 0; });
    return found;
  }

  const Model& model_;
  Goal& goal_;
  Effort& effort_;
  Cover chosen_;
  Cover hoped_;  ///< The chosen tests and those not yet decided.
};

}  // namespace

bool enumerate(const Model& model, Goal& goal, Effort& effort) {
  return Enumerator(model, goal, effort).decide(model.test_count());
}

}  // namespace paretest
