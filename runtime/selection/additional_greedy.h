#pragma once

#include <span>
#include <vector>

#include "selection/problem.h"

namespace paretest {

/// Cost-cognisant additional greedy: again and again, the test that adds the most per unit of
/// cost, and the lowest index on a tie. With faults, what a test adds is its share of new coverage
/// plus its share of new faults.
class AdditionalGreedy {
 public:
  /// Shares are of what `whole` covers and reveals.
  AdditionalGreedy(const Problem& problem, const Subset& whole, bool with_faults);

  /// Starts from nothing covered, and orders `tests` until the rest add nothing.
  [[nodiscard]] std::vector<TestIndex> order(std::span<const TestIndex> tests);

  /// What `test` would add to nothing, per unit of cost.
  [[nodiscard]] double lone_rate(TestIndex test) const;

  /// How many entries all calls of `order` have looked at.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  [[nodiscard]] double rate(TestIndex test, Weight coverage, std::size_t faults) const;

  const Problem& problem_;
  double per_coverage_ = 1;
  double per_fault_ = 0;
  std::size_t work_ = 0;
};

}  // namespace paretest
