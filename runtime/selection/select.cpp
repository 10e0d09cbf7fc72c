#include "selection/select.h"

#include <algorithm>
#include <numeric>

#include "selection/order.h"

namespace paretest {

Selection select_subset(const Problem& problem, Cost budget, const SearchOptions& options) {
  std::vector<TestIndex> all(problem.tests.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<bool> covered(problem.weights.size());
  std::vector<bool> revealed(problem.fault_count);
  Selection result;
  Subset& subset = result.subset;
  for (const TestIndex index : fail_early_order(problem, all)) {
    const ProblemTest& test = problem.tests[index];
    const bool adds =
        std::ranges::any_of(test.covers, [&](auto id) { return !covered[id]; }) ||
        (options.with_faults &&
         std::ranges::any_of(test.faults, [&](auto id) { return !revealed[id]; }));
    if (!adds || test.cost > budget - subset.cost) continue;
    subset.cost += test.cost;
    subset.tests.push_back(index);
    for (const auto id : test.covers) {
      if (!covered[id]) subset.coverage += problem.weights[id];
      covered[id] = true;
    }
    for (const auto id : test.faults) {
      if (!revealed[id]) ++subset.faults;
      revealed[id] = true;
    }
  }
  std::ranges::sort(subset.tests);
  result.bound = std::accumulate(problem.weights.begin(), problem.weights.end(), Weight{0});
  result.gap = static_cast<double>(result.bound - subset.coverage) /
               static_cast<double>(std::max<Weight>(subset.coverage, 1));
  return result;
}

}  // namespace paretest
