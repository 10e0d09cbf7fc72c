#include "selection/problem.h"

#include <algorithm>
#include <numeric>

namespace paretest {

Subset evaluate(const Problem& problem, std::span<const TestIndex> tests) {
  Subset subset{.tests = {tests.begin(), tests.end()}};
  std::ranges::sort(subset.tests);
  std::vector<std::uint8_t> covered(problem.weights.size());
  std::vector<std::uint8_t> revealed(problem.fault_count);
  for (const TestIndex index : tests) {
    const ProblemTest& test = problem.tests[index];
    subset.cost += test.cost;
    for (const std::uint32_t requirement : test.covers) covered[requirement] = 1;
    for (const std::uint32_t fault : test.faults) revealed[fault] = 1;
  }
  subset.coverage =
      std::inner_product(covered.begin(), covered.end(), problem.weights.begin(), Weight{0});
  subset.faults = std::ranges::count(revealed, 1);
  return subset;
}

Subset whole_suite(const Problem& problem) {
  std::vector<TestIndex> all(problem.tests.size());
  std::iota(all.begin(), all.end(), 0);
  return evaluate(problem, all);
}

}  // namespace paretest
