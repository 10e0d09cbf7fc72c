#pragma once

#include <span>
#include <vector>

#include "planning/suite.h"

namespace paretest {

/// Notes the order in which a budget would have taken a run's directly affected tests. A backtest
/// cannot work it out later, because the run replaces the recordings that it follows from.
class Ranking {
 public:
  /// Takes a test as it was before the run. `state` must outlive the ranking.
  void add(Digest launch_key, const LaunchState& launch, const TestState& state,
           const Change& change);

  /// Sets Result::rank, without looking at any outcome.
  void apply(TestNames& names, std::span<Result> results) const;

 private:
  Suite affected_;
  std::vector<Digest> launch_keys_;
};

}  // namespace paretest
