#pragma once

#include <cstdint>
#include <optional>

#include "selection/problem.h"

namespace paretest {

struct SearchOptions {
  bool with_faults = true;  ///< Count past faults as a third objective.
  std::uint64_t seed = 1;
  double effort = 1;  ///< Scales the number of search steps.
  std::optional<double> time_limit_s;
};

struct Selection {
  Subset subset;
  Weight bound = 0;      ///< No subset within the budget covers more.
  bool optimal = false;  ///< Proved.
  double gap = 0;        ///< The best possible value is at most this share above the subset's.
};

/// Returns the most valuable subset that costs at most `budget`, with no redundant test.
/// Equal inputs give an equal answer on any machine, unless a time limit cuts the search short.
[[nodiscard]] Selection select_subset(const Problem& problem, Cost budget,
                                      const SearchOptions& options);

}  // namespace paretest
