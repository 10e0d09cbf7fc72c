// A requirement's *cardinality* is the number of tests that cover it. The heuristic takes the test
// that covers the most open requirements of the lowest cardinality, and breaks a tie by the next
// cardinality up, and so on. That is the order of the tests' sorted lists of cardinalities.

#include <algorithm>
#include <limits>

#include "selection/published/published.h"

namespace paretest {

std::vector<TestIndex> hgs_order(const Problem& problem) {
  // 0 once a requirement is covered.
  std::vector<std::uint32_t> cardinalities(problem.weights.size());
  for (const ProblemTest& test : problem.tests) {
    for (const std::uint32_t requirement : test.covers) ++cardinalities[requirement];
  }
  // Less is better. The end mark puts a list behind any that goes on from it.
  using Rank = std::pair<std::vector<std::uint32_t>, TestIndex>;
  const auto rank_of = [&](TestIndex test) {
    Rank rank{{std::numeric_limits<std::uint32_t>::max()}, test};
    for (const std::uint32_t requirement : problem.tests[test].covers) {
      if (cardinalities[requirement] != 0) rank.first.push_back(cardinalities[requirement]);
    }
    std::ranges::sort(rank.first);
    return rank;
  };
  std::vector<Rank> heap;
  for (TestIndex test = 0; test < problem.tests.size(); ++test) heap.push_back(rank_of(test));
  std::ranges::make_heap(heap, std::greater{});

  std::vector<TestIndex> order;
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, std::greater{});
    Rank rank = rank_of(heap.back().second);
    heap.pop_back();
    if (rank.first.size() == 1) continue;
    if (!heap.empty() && rank > heap.front()) {
      heap.push_back(std::move(rank));
      std::ranges::push_heap(heap, std::greater{});
      continue;
    }
    order.push_back(rank.second);
    for (const std::uint32_t requirement : problem.tests[rank.second].covers) {
      cardinalities[requirement] = 0;
    }
  }
  return order;
}

}  // namespace paretest
