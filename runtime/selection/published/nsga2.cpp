#include <algorithm>
#include <limits>

#include "selection/engine/front_listing.h"
#include "selection/published/breeder.h"
#include "selection/published/published.h"

namespace paretest {
namespace {

/// The paper's small suites have up to 17 tests, and its large ones about 153.
constexpr std::size_t most_small_tests = 50;

/// Cost, coverage and faults, the last two negated so that less is better in all.
using Objectives = std::array<std::int64_t, 3>;

class Sorter {
 public:
  explicit Sorter(const Packing& packing) : packing_(packing) {}

  [[nodiscard]] Objectives objectives(const Individual& individual) const {
    return {individual.cost, -packing_.coverage(individual.value),
            -packing_.faults(individual.value)};
  }

  [[nodiscard]] bool dominates(const Individual& one, const Individual& other) const {
    const Objectives left = objectives(one);
    const Objectives right = objectives(other);
    return left[0] <= right[0] && left[1] <= right[1] && left[2] <= right[2] && left != right;
  }

  /// Deb's crowded comparison.
  static bool is_preferred(const Individual& one, const Individual& other) {
    return one.rank != other.rank ? one.rank < other.rank : one.crowding > other.crowding;
  }

  /// Adds `children`, ranks all, and keeps as many of the best as there were.
  void survive(std::vector<Individual>& population, std::vector<Individual> children) const {
    const std::size_t size = population.size();
    std::ranges::move(children, std::back_inserter(population));
    for (Layer& layer : rank(population)) measure_crowding(layer);
    std::ranges::stable_sort(population, is_preferred);
    population.resize(size);
  }

 private:
  using Layer = std::vector<Individual*>;

  /// Gives the ranks of Deb's non-dominated sort without comparing every pair: in order of
  /// objectives, each joins the first layer in which none dominates it.
  std::vector<Layer> rank(std::vector<Individual>& population) const {
    std::ranges::stable_sort(population, {}, [&](const auto& each) { return objectives(each); });
    std::vector<Layer> layers;
    for (Individual& individual : population) {
      const auto beats_it = [&](const Individual* other) { return dominates(*other, individual); };
      const auto first_free = std::ranges::partition_point(layers, [&](const Layer& layer) {
        return packing_.has_faults() ? std::any_of(layer.rbegin(), layer.rend(), beats_it)
                                     : beats_it(layer.back());
      });
      individual.rank = first_free - layers.begin();
      if (first_free == layers.end()) layers.emplace_back();
      layers[individual.rank].push_back(&individual);
    }
    return layers;
  }

  void measure_crowding(Layer& layer) const {
    for (Individual* individual : layer) individual->crowding = 0;
    for (std::size_t objective = 0; objective < (packing_.has_faults() ? 3 : 2); ++objective) {
      const auto score = [&](const Individual* each) { return objectives(*each)[objective]; };
      std::ranges::stable_sort(layer, {}, score);
      layer.front()->crowding = layer.back()->crowding = std::numeric_limits<double>::infinity();
      const auto span = static_cast<double>(score(layer.back()) - score(layer.front()));
      for (std::size_t at = 1; at + 1 < layer.size() && span > 0; ++at) {
        layer[at]->crowding +=
            static_cast<double>(score(layer[at + 1]) - score(layer[at - 1])) / span;
      }
    }
  }

  Packing packing_;
};

void offer_best(const std::vector<Individual>& population, Archive& archive) {
  for (const Individual& each : population) {
    if (each.rank == 0) archive.offer(each.cost, each.value, each.genes);
  }
}

}  // namespace

Front nsga2_front(const Problem& problem, const SearchOptions& options,
                  const Evolution& evolution) {
  const bool small = problem.tests.size() <= most_small_tests;
  const std::uint64_t size = evolution.population.value_or(small ? 100 : 1500);
  // The first generation and 249 more make the 25,000 evaluations of the small setting.
  Generations generations(evolution.generations.value_or(small ? 249 : 180), options);
  const Packing packing(problem, options.with_faults);
  const Sorter sorter(packing);
  Breeder breeder(problem, packing, size, options.seed);
  std::vector<Individual> population = breeder.random_population(size);
  sorter.survive(population, {});
  while (generations.next()) {
    sorter.survive(population, breeder.breed(population, Sorter::is_preferred));
  }
  Effort uncounted(0, {});
  Archive best(breeder.submodel().model, packing, uncounted);
  offer_best(population, best);
  return list_front(problem, packing, breeder.submodel(), best, false);
}

Front vnsga2_front(const Problem& problem, const SearchOptions& options,
                   const Evolution& evolution) {
  const bool small = problem.tests.size() <= most_small_tests;
  const std::uint64_t size = evolution.population.value_or(small ? 300 : 1500);
  Generations generations(evolution.generations.value_or(small ? 250 : 180), options);
  const Packing packing(problem, options.with_faults);
  const Sorter sorter(packing);
  Breeder breeder(problem, packing, size, options.seed);
  Effort uncounted(0, {});
  Archive best(breeder.submodel().model, packing, uncounted);
  std::array<std::vector<Individual>, 3> islands;
  for (auto& island : islands) {
    island = breeder.random_population(size / islands.size());
    sorter.survive(island, {});
    offer_best(island, best);
  }
  while (generations.next()) {
    for (std::size_t leaning = 0; leaning < islands.size(); ++leaning) {
      // With two objectives all have 0 faults, so the third island goes by crowding alone.
      const auto beats = [&](const Individual& one, const Individual& other) {
        if (sorter.dominates(one, other)) return true;
        if (sorter.dominates(other, one)) return false;
        const std::int64_t lead =
            sorter.objectives(other)[leaning] - sorter.objectives(one)[leaning];
        return lead != 0 ? lead > 0 : Sorter::is_preferred(one, other);
      };
      std::vector<Individual> children = breeder.breed(islands[leaning], beats);
      offer_best(children, best);
      sorter.survive(islands[leaning], std::move(children));
    }
  }
  return list_front(problem, packing, breeder.submodel(), best, false);
}

}  // namespace paretest
