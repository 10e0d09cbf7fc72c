#include "selection/algorithms.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "selection/published/published.h"
#include "support/parallel.h"
#include "support/user_error.h"

namespace paretest {
namespace {

Front hybrid_front(const Problem& problem, const SearchOptions& options,
                   const Evolution& evolution) {
  constexpr std::array parts{nsga2_front, vnsga2_front, greedy_front};
  std::array<Front, parts.size()> fronts;
  in_parallel(parts.size(), [&](std::size_t part) {
    SearchOptions own = options;
    if (part != 0) own.on_progress = nullptr;
    if (own.time_limit_s) *own.time_limit_s /= 2;
    fronts[part] = parts[part](problem, own, evolution);
  });
  std::vector<Subset> points;
  for (Front& front : fronts) std::ranges::move(front.points, std::back_inserter(points));
  return {non_dominated(std::move(points), options.with_faults)};
}

template <Front (*Search)(const Problem&, const SearchOptions&)>
Front without_evolution(const Problem& problem, const SearchOptions& options, const Evolution&) {
  return Search(problem, options);
}

Subset engine_minimum(const Problem& problem, Weight coverage, const SearchOptions& options,
                      const Evolution&) {
  return minimize(problem, coverage, options).subset;
}

/// Takes tests in the order that `Order` gives until they reach the coverage.
template <std::vector<TestIndex> (*Order)(const Problem&)>
Subset shortest_prefix(const Problem& problem, Weight coverage, const SearchOptions&,
                       const Evolution&) {
  const std::vector<TestIndex> order = Order(problem);
  std::vector<Weight> weights = problem.weights;
  std::size_t size = 0;
  for (; coverage > 0 && size < order.size(); ++size) {
    for (const std::uint32_t index : problem.tests[order[size]].covers) {
      coverage -= std::exchange(weights[index], 0);
    }
  }
  return evaluate(problem, std::span(order).first(size));
}

template <typename Algorithm>
const Algorithm& named(std::span<const Algorithm> algorithms, std::string_view name) {
  std::string names;
  for (const Algorithm& algorithm : algorithms) {
    if (algorithm.name == name) return algorithm;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", algorithm.name);
  }
  throw UserError{ExitCode::usage, fmt::format("unknown algorithm '{}'", name),
                  "use one of " + names};
}

}  // namespace

std::span<const FrontAlgorithm> front_algorithms() {
  static constexpr std::array algorithms{
      FrontAlgorithm{"auto", false, without_evolution<pareto_front>},
      FrontAlgorithm{"greedy", false, greedy_front},
      FrontAlgorithm{"nsga2", true, nsga2_front},
      FrontAlgorithm{"vnsga2", true, vnsga2_front},
      FrontAlgorithm{"exhaustive", false, without_evolution<exhaustive_front>},
      FrontAlgorithm{"hybrid", true, hybrid_front}};
  return algorithms;
}

std::span<const MinimizeAlgorithm> minimize_algorithms() {
  static constexpr std::array algorithms{
      MinimizeAlgorithm{"auto", false, engine_minimum},
      MinimizeAlgorithm{"greedy", false, shortest_prefix<weighted_greedy_order>},
      MinimizeAlgorithm{"genetic", true, genetic_minimum},
      MinimizeAlgorithm{"hgs", false, shortest_prefix<hgs_order>},
      MinimizeAlgorithm{"delayed-greedy", false, shortest_prefix<delayed_greedy_order>}};
  return algorithms;
}

const FrontAlgorithm& front_algorithm(std::string_view name) {
  return named(front_algorithms(), name);
}

const MinimizeAlgorithm& minimize_algorithm(std::string_view name) {
  return named(minimize_algorithms(), name);
}

}  // namespace paretest
