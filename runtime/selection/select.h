#pragma once

#include "selection/options.h"
#include "selection/problem.h"

namespace paretest {

struct Selection {
  Subset subset;
  Weight bound = 0;      ///< No subset within the budget covers more.
  bool optimal = false;  ///< Proved.
  double gap = 0;        ///< The best possible value is at most this share above the subset's.
};

/// Returns the most valuable subset that costs at most `budget`, with no redundant test.
/// Value is coverage, or with faults a blend of the shares of the suite's coverage and faults.
/// Equal inputs give an equal answer on any machine, unless a time limit cuts the search short.
[[nodiscard]] Selection select_subset(const Problem& problem, Cost budget,
                                      const SearchOptions& options);

struct Minimum {
  Subset subset;
  Cost bound = 0;        ///< No subset that will do costs less.
  bool optimal = false;  ///< Proved.
};

/// Returns the cheapest subset that reaches `coverage`, which the whole suite must do.
/// With `options.with_faults`, it also reveals every fault that the suite does.
[[nodiscard]] Minimum minimize(const Problem& problem, Weight coverage,
                               const SearchOptions& options);

}  // namespace paretest
