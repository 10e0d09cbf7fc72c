// A move adds one test and drops those that it makes unprofitable. Single flips would have to pay
// for both of two alike tests on the way from one to the other, and so would seldom get there.

#include "selection/engine/anneal.h"

#include <algorithm>
#include <utility>

namespace paretest {
namespace {

class Annealer {
 public:
  Annealer(const Model& model, Cover& cover, Effort& effort)
      : model_(model), cover_(cover), effort_(effort), overlaps_(model.test_count()) {}

  /// Makes the move for `test` if it loses less than `allowance`.
  void try_move(TestIndex test, double cost_price, double allowance) {
    cost_price_ = cost_price;
    effort_.spend(10);
    if (cover_.has(test)) {
      if (profit(test) < allowance) cover_.flip(test);
      return;
    }
    find_rivals(test);
    double hope = profit(test);
    std::erase_if(rivals_, [&](TestIndex rival) {
      const double relief = static_cast<double>(std::exchange(overlaps_[rival], 0)) - profit(rival);
      hope += std::max(relief, 0.0);
      return relief <= 0;
    });
    if (hope > -allowance) exchange(test, allowance);
  }

 private:
  [[nodiscard]] double profit(TestIndex test) const {
    return static_cast<double>(cover_.worth(test)) -
           cost_price_ * static_cast<double>(model_.costs[test]);
  }

  /// Lists the chosen tests that alone cover some of the elements of `test`, and how much.
  void find_rivals(TestIndex test) {
    const auto row = model_.elements_of[test];
    shared_.resize(std::max(shared_.size(), row.size()));
    std::size_t count = 0;
    for (const ElementIndex element : row) {
      shared_[count] = element;
      count += cover_.has_one_owner(element);
    }
    rivals_.clear();
    for (const ElementIndex element : std::span(shared_).first(count)) {
      const TestIndex owner = cover_.owner(element);
      if (overlaps_[owner] == 0) rivals_.push_back(owner);
      overlaps_[owner] += model_.weights[element];
    }
    effort_.spend(row.size() + 6 * count + 30);
  }

  /// Rivals may lean on each other, so the move can turn out worse than hoped, and is then undone.
  void exchange(TestIndex test, double allowance) {
    double gain = profit(test);
    cover_.flip(test);
    std::erase_if(rivals_, [&](TestIndex rival) {
      if (profit(rival) >= 0) return true;
      gain -= profit(rival);
      cover_.flip(rival);
      return false;
    });
    if (gain > -allowance) return;
    for (const TestIndex rival : rivals_) cover_.flip(rival);
    cover_.flip(test);
  }

  const Model& model_;
  Cover& cover_;
  Effort& effort_;
  double cost_price_ = 0;
  std::vector<Weight> overlaps_;
  std::vector<TestIndex> rivals_;
  std::vector<ElementIndex> shared_;
};

/// By what share to raise the price of cost, for a subset with too much cost or value.
double lean(const Cover& cover, const Incumbent& incumbent, double cost_price) {
  const Need need = incumbent.need();
  const double cost = incumbent.kind() == Incumbent::Kind::most_value
                          ? static_cast<double>(cover.cost() - need.budget)
                          : static_cast<double>(cover.value() - need.value) / cost_price;
  return std::clamp(5 * cost / static_cast<double>(need.budget + 1), -0.5, 0.5);
}

}  // namespace

void settle(Cover& cover, Incumbent& incumbent) {
  if (incumbent.kind() == Incumbent::Kind::most_value) {
    cover.fit(incumbent.need().budget);
  } else {
    cover.reach(incumbent.need().value);
  }
  cover.offer_to(incumbent);
}

void anneal(const Model& model, std::span<const TestIndex> candidates, double cost_price,
            Cover& cover, Incumbent& incumbent, Random& random, Effort& effort) {
  Annealer annealer(model, cover, effort);
  const auto steps = static_cast<double>(effort.left());
  const double first_heat = 0.4 * cost_price * static_cast<double>(cover.cost()) /
                            static_cast<double>(count_bits(cover.tests()) + 1);
  constexpr int max_sweeps = 2000;
  for (int sweep = 0; sweep < max_sweeps && !effort.exhausted(); ++sweep) {
    const double heat = first_heat * std::min(static_cast<double>(effort.left()) / steps,
                                              1 - 1.0 * sweep / max_sweeps);
    for (const TestIndex test : candidates) {
      // The cube of a uniform number is mostly small, like the exponential, and needs no libm.
      const double draw = random.share();
      annealer.try_move(test, cost_price * (1 + lean(cover, incumbent, cost_price)),
                        heat * draw * draw * draw);
      if (effort.exhausted()) break;
    }
    cover.offer_to(incumbent);
    cost_price *= 1 + lean(cover, incumbent, cost_price) / 8;
  }
  settle(cover, incumbent);
}

}  // namespace paretest
