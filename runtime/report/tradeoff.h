#pragma once

// What each budget buys in the current build, for the report.

#include <optional>
#include <string>
#include <vector>

#include "planning/requirements.h"

namespace paretest {

/// What one test of the suite contributes.
struct Contribution {
  std::string name;
  bool has_coverage = false;  ///< If not, its lines are unknown.
  std::size_t lines = 0;
  std::size_t own_lines = 0;  ///< Those that no other test reaches.
  std::size_t own_faults = 0;
};

struct Tradeoff {
  std::vector<Contribution> tests;
  /// The points of the Pareto front that `select` would take at some budget, cheapest first.
  /// Costs are microseconds. Empty if there is neither coverage nor a fault.
  std::vector<Subset> points;
  std::size_t elbow = 0;
  Subset whole;                        ///< Without its list of tests.
  std::string budget;                  ///< The build's, or else the latest that a run obeyed.
  std::optional<double> budget_share;  ///< Of the suite's time, where the budget is an amount.
};

[[nodiscard]] Tradeoff find_tradeoff(const Suite& suite, const Requirements& requirements,
                                     const std::string& budget);

}  // namespace paretest
