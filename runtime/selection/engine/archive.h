#pragma once

#include <map>
#include <set>
#include <vector>

#include "selection/engine/goal.h"

namespace paretest {

/// The goal of a whole front: every subset offered so far that no other dominates, without limit.
/// It starts with the empty subset. The subsets with one number of faults form a *layer*.
class Archive final : public Goal {
 public:
  struct Point {
    Cost cost = 0;
    Bits tests;
  };

  Archive(const Model& model, const Packing& packing, Effort& effort);

  /// A cost from which on no subset with this value is wanted. One table look-up, so that a local
  /// search can turn down nearly every neighbour at once.
  [[nodiscard]] Cost ceiling(Weight value) const {
    return ceilings_[packing_.faults(value) * columns_ + (packing_.coverage(value) >> shift_)];
  }

  [[nodiscard]] bool wants(Cost cost, Weight value) const override {
    return cost < ceiling(value) && (shift_ == 0 || !is_matched(cost, value));
  }
  void accept(Cost cost, Weight value, const Bits& tests) override;

  /// The gaps between neighbouring points. Only for values that are all coverage.
  void list_needs(CostRange range, std::vector<Need>& needs) const override;

  /// Makes the needs ask for `margin` more than a bare improvement.
  void set_margin(Weight margin) { margin_ = margin; }

  /// By value. May hold points that a higher layer has come to dominate, until `sweep_layers`.
  [[nodiscard]] std::map<Weight, Point>& points() { return points_; }
  [[nodiscard]] bool is_beaten_from_above(Weight value, const Point& point) const;
  void sweep_layers();

  /// The values of the points whose neighbours have not been tried.
  [[nodiscard]] std::set<Weight>& fresh() { return fresh_; }

 private:
  /// Whether some point is as good in every objective.
  [[nodiscard]] bool is_matched(Cost cost, Weight value) const;
  void lower_ceilings(Cost cost, Weight value);

  const Model& model_;
  Packing packing_;
  Effort& effort_;
  std::map<Weight, Point> points_;
  std::set<Weight> fresh_;
  Weight margin_ = 0;

  /// A row for each number of faults. A column stands for 2^shift_ coverages, and holds the least
  /// cost of a point that reaches all of them.
  std::vector<Cost> ceilings_;
  Weight columns_ = 0;
  int shift_ = 0;
};

}  // namespace paretest
