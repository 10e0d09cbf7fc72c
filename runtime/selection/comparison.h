#pragma once

#include <span>
#include <vector>

#include "selection/algorithms.h"
#include "selection/measures.h"

namespace paretest {

/// How to run the contestants. A random algorithm runs `runs` times, with consecutive seeds, and
/// any other once. A time limit holds for each run.
struct Contest {
  SearchOptions options;
  Evolution evolution;
  std::size_t runs = 20;
};

struct FrontScore {
  std::string_view name;
  Sample size;
  Sample undominated;  ///< Its points that the reference front does not dominate.
  Sample hypervolume;
  double cpu_s = 0;  ///< For one run.
};

struct FrontComparison {
  std::size_t reference_size = 0;
  bool reference_exact = false;
  std::vector<FrontScore> scores;
};

/// Yoo and Harman's method. The reference front is exhaustive for a small suite, and otherwise the
/// best of all the results.
[[nodiscard]] FrontComparison compare_fronts(const Problem& problem,
                                             std::span<const FrontAlgorithm> algorithms,
                                             const Contest& contest);

struct MinimumScore {
  std::string_view name;
  Sample size;
  Sample cost;
  double cpu_s = 0;  ///< For one run.
};

/// Behura and Nayak's method: what each algorithm needs to reach `coverage`.
[[nodiscard]] std::vector<MinimumScore> compare_minima(
    const Problem& problem, Weight coverage, std::span<const MinimizeAlgorithm> algorithms,
    const Contest& contest);

}  // namespace paretest
