#pragma once

#include <array>
#include <vector>

#include "selection/algorithms.h"
#include "selection/engine/model.h"
#include "selection/random.h"

namespace paretest {

/// A subset as a bit string over the tests that cover anything.
struct Individual {
  Bits genes;
  Cost cost = 0;
  Weight value = 0;        ///< Packed.
  std::uint32_t rank = 0;  ///< 0 if none dominates it, and until it is ranked.
  double crowding = 0;
};

/// Counts off generations, reports progress, and stops at the time limit.
class Generations {
 public:
  Generations(std::uint64_t count, const SearchOptions& options)
      : left_(count), effort_(static_cast<double>(count) * Effort::steps_between_looks, options) {}

  [[nodiscard]] bool next() {
    if (left_ == 0 || effort_.exhausted()) return false;
    --left_;
    effort_.spend(Effort::steps_between_looks);
    return true;
  }

 private:
  std::uint64_t left_;
  Effort effort_;
};

/// What the genetic algorithms share: random bit strings, single-point crossover with probability
/// 0.9, and a chance of 1/n that each of n bits flips.
class Breeder {
 public:
  /// Throws UserError if the suite or the population is past its limit.
  Breeder(const Problem& problem, const Packing& packing, std::uint64_t population,
          std::uint64_t seed);

  [[nodiscard]] const Submodel& submodel() const { return merged_; }

  /// Each test is in with probability 1/2.
  [[nodiscard]] std::vector<Individual> random_population(std::size_t size);
  [[nodiscard]] Individual whole_suite() { return evaluated(all_bits(rows_.size())); }

  /// Makes as many children as there are `parents`, which win binary tournaments by `beats`.
  template <typename Beats>
  [[nodiscard]] std::vector<Individual> breed(const std::vector<Individual>& parents, Beats beats) {
    const auto winner = [&]() -> const Bits& {
      const Individual& first = parents[random_.below(parents.size())];
      const Individual& second = parents[random_.below(parents.size())];
      return beats(second, first) ? second.genes : first.genes;
    };
    std::vector<Individual> children;
    while (children.size() < parents.size()) {
      std::array<Bits, 2> pair{winner(), winner()};
      cross(pair[0], pair[1]);
      for (Bits& genes : pair) children.push_back(evaluated(mutated(std::move(genes))));
    }
    children.resize(parents.size());
    return children;
  }

 private:
  void cross(Bits& first, Bits& second);
  [[nodiscard]] Bits mutated(Bits genes);
  [[nodiscard]] Individual evaluated(Bits genes);

  Submodel merged_;
  std::vector<Bits> rows_;
  Random random_;
  Bits covered_;
};

}  // namespace paretest
