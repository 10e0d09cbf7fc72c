#include "selection/order.h"

#include <algorithm>
#include <numeric>

namespace paretest {

std::vector<TestIndex> fail_early_order(const Problem& problem, std::span<const TestIndex> tests) {
  const double total = std::accumulate(problem.weights.begin(), problem.weights.end(), 0.0);
  std::vector<bool> covered(problem.weights.size());
  std::vector<bool> revealed(problem.fault_count);
  const auto rate = [&](TestIndex index) {
    const ProblemTest& test = problem.tests[index];
    double gain = 0;
    for (const auto id : test.covers) gain += covered[id] ? 0 : problem.weights[id] / total;
    for (const auto id : test.faults) gain += revealed[id] ? 0 : 1.0 / problem.fault_count;
    return gain / (static_cast<double>(test.cost) + 1e-9);
  };
  std::vector<std::pair<double, TestIndex>> heap;
  std::vector<TestIndex> order;
  std::vector<TestIndex> left(tests.begin(), tests.end());
  for (int round = 0; round < 3; ++round) {
    covered.assign(covered.size(), false);
    revealed.assign(revealed.size(), false);
    for (const TestIndex test : left) heap.emplace_back(rate(test), test);
    left.clear();
    std::ranges::make_heap(heap);
    while (!heap.empty()) {
      std::ranges::pop_heap(heap);
      const TestIndex test = heap.back().second;
      heap.pop_back();
      const double now = rate(test);
      if (now == 0) {
        left.push_back(test);
      } else if (!heap.empty() && now < heap.front().first) {
        heap.emplace_back(now, test);
        std::ranges::push_heap(heap);
      } else {
        order.push_back(test);
        for (const auto id : problem.tests[test].covers) covered[id] = true;
        for (const auto id : problem.tests[test].faults) revealed[id] = true;
      }
    }
  }
  order.insert(order.end(), left.begin(), left.end());
  return order;
}

}  // namespace paretest
