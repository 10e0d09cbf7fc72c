#include "selection/published/breeder.h"

#include <algorithm>

#include "selection/published/bit_rows.h"
#include "support/numbers.h"

namespace paretest {
namespace {

PARETEST_VECTORISED
void unite(Bits& bits, const Bits& other) {
  std::uint64_t* __restrict words = bits.data();
  for (std::size_t word = 0, size = other.size(); word < size; ++word) words[word] |= other[word];
}

}  // namespace

Breeder::Breeder(const Problem& problem, const Packing& packing, std::uint64_t population,
                 std::uint64_t seed)
    : merged_(merge_elements(problem, packing)),
      rows_(bit_rows(merged_.model.elements_of, merged_.model.element_count())),
      random_(seed) {
  check_range("--population", population, 6, 100'000);
}

std::vector<Individual> Breeder::random_population(std::size_t size) {
  std::vector<Individual> population;
  while (population.size() < size) {
    Bits genes = all_bits(rows_.size());
    for (std::uint64_t& word : genes) word &= random_.word();
    population.push_back(evaluated(std::move(genes)));
  }
  return population;
}

void Breeder::cross(Bits& first, Bits& second) {
  if (rows_.size() < 2 || random_.share() >= 0.9) return;
  const std::size_t cut = 1 + random_.below(rows_.size() - 1);
  const std::uint64_t exchanged = (first[cut / 64] ^ second[cut / 64]) >> (cut % 64) << (cut % 64);
  first[cut / 64] ^= exchanged;
  second[cut / 64] ^= exchanged;
  std::swap_ranges(first.begin() + cut / 64 + 1, first.end(), second.begin() + cut / 64 + 1);
}

Bits Breeder::mutated(Bits genes) {
  for (std::size_t test = 0; test < rows_.size(); ++test) {
    if (random_.below(rows_.size()) == 0) flip_bit(genes, test);
  }
  return genes;
}

Individual Breeder::evaluated(Bits genes) {
  const Model& model = merged_.model;
  Individual individual{std::move(genes)};
  covered_.assign(words_for(model.element_count()), 0);
  for_each_bit(individual.genes, [&](TestIndex test) {
    individual.cost += model.costs[test];
    unite(covered_, rows_[test]);
  });
  for_each_bit(covered_, [&](ElementIndex element) { individual.value += model.weights[element]; });
  return individual;
}

}  // namespace paretest
