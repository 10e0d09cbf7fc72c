#pragma once

#include "selection/engine/dual_bound.h"
#include "selection/engine/goal.h"

namespace paretest {

/// The goal of one best subset: the most value within a budget, or the least cost for a value.
/// Its *score* is the value in the first case and minus the cost in the second, so more is better.
class Incumbent final : public Goal {
 public:
  using Score = std::int64_t;
  enum class Kind { most_value, least_cost };

  /// `limit` is the budget or the value, which the whole model must reach. Starts from the empty
  /// subset or from the whole model.
  Incumbent(const Model& model, Kind kind, std::int64_t limit);

  [[nodiscard]] bool wants(Cost cost, Weight value) const override;
  void accept(Cost cost, Weight value, const Bits& tests) override;
  void list_needs(CostRange range, std::vector<Need>& needs) const override;

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const Bits& tests() const { return tests_; }
  [[nodiscard]] Cost cost() const { return cost_; }
  [[nodiscard]] Weight value() const { return value_; }
  [[nodiscard]] Score score() const { return score_of(cost_, value_); }

  /// No subset scores more.
  [[nodiscard]] Score bound() const { return std::max(bound_, score()); }
  [[nodiscard]] bool proved() const { return bound() == score(); }
  void tighten(Score bound);
  void tighten(const DualBound& bound);

  /// Until further notice, seeks only subsets that score at least `score`.
  void aspire_to(Score score) { aspiration_ = score; }

  /// What a subset must meet to be sought, and to score `score`.
  [[nodiscard]] Need need() const { return need_for(std::max(aspiration_, score() + 1)); }
  [[nodiscard]] Need need_for(Score score) const;

 private:
  [[nodiscard]] Score score_of(Cost cost, Weight value) const {
    return kind_ == Kind::most_value ? value : -cost;
  }

  Kind kind_;
  std::int64_t limit_;
  Bits tests_;
  Cost cost_ = 0;
  Weight value_ = 0;
  Score bound_ = 0;
  Score aspiration_ = -max_total_cost;
  Cost cost_step_ = 0;  ///< Every cost is a multiple of it, and every value of the next.
  Weight value_step_ = 0;
};

/// Searches for the incumbent's best subset, and for a bound, until it is proved or the effort is
/// out.
void solve(const Model& model, Incumbent& incumbent, std::uint64_t seed, Effort& effort);

}  // namespace paretest
