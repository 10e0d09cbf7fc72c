#pragma once

#include <limits>
#include <vector>

#include "selection/engine/goal.h"

namespace paretest {

/// A subset that is changed a test at a time, and always knows what each test would add or take
/// away. It starts empty.
class Cover {
 public:
  Cover(const Model& model, Effort& effort);

  [[nodiscard]] Cost cost() const { return cost_; }
  [[nodiscard]] Weight value() const { return value_; }
  [[nodiscard]] const Bits& tests() const { return tests_; }
  [[nodiscard]] bool has(TestIndex test) const { return has_bit(tests_, test); }

  /// The value that flipping `test` would gain if it is out, or lose if it is in.
  [[nodiscard]] Weight worth(TestIndex test) const { return worths_[test]; }

  /// Whether exactly one chosen test covers `element`, and which.
  [[nodiscard]] bool has_one_owner(ElementIndex element) const {
    return holders_[element].count == 1;
  }
  [[nodiscard]] TestIndex owner(ElementIndex element) const { return holders_[element].tests; }

  void flip(TestIndex test);
  void become(const Bits& tests);
  void offer_to(Goal& goal) const { goal.offer(cost_, value_, tests_); }

  /// Adds the test with the most worth per cost that fits `budget`, again and again, until the
  /// value is `enough`. Offers each subset on the way to `goal`, if there is one.
  void fill(Cost budget, Weight enough = std::numeric_limits<Weight>::max(), Goal* goal = nullptr);

  /// Drops the tests with the least worth per cost until the rest fit `budget`.
  void shrink(Cost budget);

  /// Drops tests, dearest first, whose loss leaves a value of `least`. False if there are none.
  bool trim(Weight least);

  /// Move greedily to a good subset within `budget`, or to a cheap one that is worth `value`.
  void fit(Cost budget);
  void reach(Weight value);

 private:
  struct Holders {
    std::uint32_t count = 0;
    TestIndex tests = 0;  ///< The exclusive or of their indexes.
  };

  [[nodiscard]] double rate(TestIndex test, Weight cap) const {
    return static_cast<double>(std::min(worths_[test], cap)) /
           static_cast<double>(model_.costs[test]);
  }
  template <typename Priority, typename Wanted, typename Done>
  void flip_greedily(Priority priority, Wanted wanted, Done done);

  const Model& model_;
  Effort& effort_;
  Bits tests_;
  Cost cost_ = 0;
  Weight value_ = 0;
  std::vector<Weight> worths_;
  std::vector<Holders> holders_;
  std::vector<std::pair<double, TestIndex>> heap_;
};

}  // namespace paretest
