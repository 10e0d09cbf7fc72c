#include <algorithm>

#include "selection/published/breeder.h"
#include "selection/published/published.h"

namespace paretest {

Subset genetic_minimum(const Problem& problem, Weight coverage, const SearchOptions& options,
                       const Evolution& evolution) {
  const std::uint64_t size = evolution.population.value_or(100);
  Generations generations(evolution.generations.value_or(250), options);
  Breeder breeder(problem, {}, size, options.seed);
  const auto beats = [&](const Individual& one, const Individual& other) {
    return std::pair(std::max(coverage, one.value) - one.value, one.cost) <
           std::pair(std::max(coverage, other.value) - other.value, other.cost);
  };
  // The whole suite is in the first generation and the best always survives, so the result will do.
  std::vector<Individual> population = breeder.random_population(size - 1);
  population.push_back(breeder.whole_suite());
  while (generations.next()) {
    Individual best = std::ranges::min(population, beats);
    population = breeder.breed(population, beats);
    population.back() = std::move(best);
  }
  return evaluate(problem, breeder.submodel().lift(std::ranges::min(population, beats).genes));
}

}  // namespace paretest
