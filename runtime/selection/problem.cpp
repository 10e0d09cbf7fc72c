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

std::vector<TestIndex> first_indexes(std::size_t count) {
  std::vector<TestIndex> indexes(count);
  std::ranges::iota(indexes, 0);
  return indexes;
}

Subset whole_suite(const Problem& problem) {
  return evaluate(problem, first_indexes(problem.tests.size()));
}

}  // namespace paretest
