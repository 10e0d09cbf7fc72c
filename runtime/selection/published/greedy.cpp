#include <algorithm>
#include <utility>

#include "selection/additional_greedy.h"
#include "selection/published/published.h"

namespace paretest {

Front greedy_front(const Problem& problem, const SearchOptions& options, const Evolution&) {
  const Subset whole = whole_suite(problem);
  const std::vector<TestIndex> order =
      AdditionalGreedy(problem, whole, options.with_faults).order(whole.tests);
  const std::size_t stride = order.size() * order.size() / 2 / max_listed_tests + 1;
  std::vector<Weight> weights = problem.weights;
  std::vector<std::uint32_t> unrevealed(problem.fault_count, 1);
  std::vector<Subset> points;
  Subset prefix;
  for (const TestIndex index : order) {
    const ProblemTest& test = problem.tests[index];
    prefix.cost += test.cost;
    for (const std::uint32_t each : test.covers) prefix.coverage += std::exchange(weights[each], 0);
    for (const std::uint32_t each : test.faults)
      prefix.faults += std::exchange(unrevealed[each], 0);
    prefix.tests.insert(std::ranges::upper_bound(prefix.tests, index), index);
    if ((order.size() - prefix.tests.size()) % stride == 0) points.push_back(prefix);
  }
  return {non_dominated(std::move(points), options.with_faults)};
}

std::vector<TestIndex> weighted_greedy_order(const Problem& problem) {
  return AdditionalGreedy(problem, {}, false).order(first_indexes(problem.tests.size()));
}

}  // namespace paretest
