#include "selection/order.h"

#include <algorithm>
#include <tuple>

#include "selection/additional_greedy.h"

namespace paretest {

std::vector<TestIndex> fail_early_order(const Problem& problem, std::span<const TestIndex> tests) {
  constexpr std::size_t max_work = 6'000'000;
  AdditionalGreedy greedy(problem, evaluate(problem, tests), true);
  std::vector<TestIndex> order;
  std::vector<TestIndex> left(tests.begin(), tests.end());
  std::vector<bool> placed(problem.tests.size());
  while (!left.empty() && greedy.work() < max_work) {
    const std::vector<TestIndex> round = greedy.order(left);
    if (round.empty()) break;
    for (const TestIndex test : round) placed[test] = true;
    order.append_range(round);
    std::erase_if(left, [&](TestIndex test) { return placed[test]; });
  }
  std::vector<std::tuple<double, Cost, TestIndex>> rest;
  rest.reserve(left.size());
  for (const TestIndex test : left) {
    rest.emplace_back(-greedy.lone_rate(test), problem.tests[test].cost, test);
  }
  std::ranges::sort(rest);
  for (const auto& entry : rest) order.push_back(std::get<TestIndex>(entry));
  return order;
}

std::optional<Detection> detection_of(const Problem& problem, std::span<const TestIndex> order) {
  std::vector<bool> revealed(problem.fault_count);
  double faults = 0;
  double position = 0;
  double spent = 0;
  // Summed over the faults, each up to the middle of the first test that reveals it.
  double positions = 0;
  double costs = 0;
  for (const TestIndex index : order) {
    const ProblemTest& test = problem.tests[index];
    for (const std::uint32_t fault : test.faults) {
      if (revealed[fault]) continue;
      revealed[fault] = true;
      ++faults;
      positions += position + 0.5;
      costs += spent + static_cast<double>(test.cost) / 2;
    }
    ++position;
    spent += static_cast<double>(test.cost);
  }
  if (faults == 0) return std::nullopt;
  return Detection{1 - positions / (faults * position),
                   spent == 0 ? 1 : 1 - costs / (faults * spent)};
}

}  // namespace paretest
