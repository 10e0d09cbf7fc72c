#pragma once

#include <span>
#include <vector>

#include "selection/engine/model.h"

namespace paretest {

/// A subset meets a need if it costs at most `budget` and is worth at least `value`.
struct Need {
  Cost budget = 0;
  Weight value = 0;
};

/// The costs from `low` to `high`, both included.
struct CostRange {
  Cost low = 0;
  Cost high = max_total_cost;
};

/// What a search is after, and where it leaves its finds. One budget, one coverage and a whole
/// front differ only in their needs, so the same searches serve all three.
class Goal {
 public:
  Goal() = default;
  Goal(const Goal&) = delete;
  Goal& operator=(const Goal&) = delete;
  virtual ~Goal() = default;

  /// Whether a subset with this cost and value would be kept.
  [[nodiscard]] virtual bool wants(Cost cost, Weight value) const = 0;

  /// Keeps a subset that it wants.
  virtual void accept(Cost cost, Weight value, const Bits& tests) = 0;

  /// Replaces `needs` with those, cheapest first, of which a subset in `range` must meet one to be
  /// worth seeking. Their budgets lie in `range`. No subset that was offered meets any.
  virtual void list_needs(CostRange range, std::vector<Need>& needs) const = 0;

  void offer(Cost cost, Weight value, const Bits& tests) {
    if (wants(cost, value)) accept(cost, value, tests);
  }
};

/// A goal as a search of a submodel sees it.
class NarrowedGoal final : public Goal {
 public:
  NarrowedGoal(Goal& parent, const Model& parent_model, const Submodel& submodel);

  [[nodiscard]] bool wants(Cost cost, Weight value) const override;
  void accept(Cost cost, Weight value, const Bits& tests) override;
  void list_needs(CostRange range, std::vector<Need>& needs) const override;

  /// A range of the parent's costs as the submodel's.
  [[nodiscard]] CostRange narrowed(CostRange range) const;

 private:
  Goal& parent_;
  const Submodel& submodel_;
  Bits taken_;
  Weight value_step_ = 0;  ///< Every value of the submodel is a multiple of it.
};

}  // namespace paretest
