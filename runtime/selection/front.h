#pragma once

#include <vector>

#include "selection/options.h"
#include "selection/problem.h"

namespace paretest {

/// Subsets of which none dominates another, cheapest first. Those that achieve nothing, such as
/// the empty one, are left out.
struct Front {
  std::vector<Subset> points;
  bool exact = false;  ///< Proved to be the whole true front.
};

/// A front whose subsets would list more tests than this, all told, is thinned evenly.
inline constexpr std::size_t max_listed_tests = 50'000'000;

inline constexpr std::size_t max_exhaustive_tests = 25;

/// The default engine's front.
[[nodiscard]] Front pareto_front(const Problem& problem, const SearchOptions& options);

/// The true front, by enumeration. Throws UserError past `max_exhaustive_tests`.
[[nodiscard]] Front exhaustive_front(const Problem& problem, const SearchOptions& options);

/// The points that no other dominates or repeats, as a front lists them.
[[nodiscard]] std::vector<Subset> non_dominated(std::vector<Subset> points, bool with_faults);

}  // namespace paretest
