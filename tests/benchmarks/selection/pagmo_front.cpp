// The peer for fronts: pagmo's NSGA-II, with a population of 1,500 for 180 generations.
//
//   pagmo_front PROBLEM_FILE 2|3
//
// Prints "cost coverage faults" for the best of all that it evaluated, not just of its last
// generation. It is helped further by a start of mixed densities and by word-wide evaluation.

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <map>
#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

#include "problem_file/problem_file.h"
#include "selection/bits.h"
#include "selection/random.h"

namespace paretest {
namespace {

/// The problem as bit sets, and the least cost seen for each coverage and number of faults.
class Evaluator {
 public:
  Evaluator(Problem problem, bool with_faults)
      : problem_(std::move(problem)),
        with_faults_(with_faults),
        fault_word_(words_for(problem_.weights.size())),
        words_(fault_word_ + words_for(problem_.fault_count)),
        weighted_(std::ranges::any_of(problem_.weights, [](Weight each) { return each != 1; })) {
    for (const ProblemTest& test : problem_.tests) {
      Bits& row = rows_.emplace_back(words_);
      for (const std::uint32_t requirement : test.covers) flip_bit(row, requirement);
      for (const std::uint32_t fault : test.faults) flip_bit(row, fault_word_ * 64 + fault);
    }
  }

  [[nodiscard]] std::size_t test_count() const { return rows_.size(); }
  [[nodiscard]] bool with_faults() const { return with_faults_; }

  pagmo::vector_double evaluate(const pagmo::vector_double& genes) {
    Bits covered(words_);
    Subset subset;
    for (std::size_t test = 0; test < genes.size(); ++test) {
      if (genes[test] == 0) continue;
      subset.cost += problem_.tests[test].cost;
      const Bits& row = rows_[test];
      for (std::size_t word = 0; word < row.size(); ++word) covered[word] |= row[word];
    }
    for (std::size_t word = 0; word < words_; ++word) {
      if (word >= fault_word_) {
        if (with_faults_) subset.faults += std::popcount(covered[word]);
      } else if (weighted_) {
        for_each_bit(covered[word], word,
                     [&](auto at) { subset.coverage += problem_.weights[at]; });
      } else {
        subset.coverage += std::popcount(covered[word]);
      }
    }
    Cost& least =
        least_costs_.try_emplace({subset.coverage, subset.faults}, subset.cost).first->second;
    least = std::min(least, subset.cost);
    pagmo::vector_double fitness{static_cast<double>(subset.cost),
                                 -static_cast<double>(subset.coverage)};
    if (with_faults_) fitness.push_back(-static_cast<double>(subset.faults));
    return fitness;
  }

  void print() const {
    for (const auto& [key, cost] : least_costs_)
      fmt::print("{} {} {}\n", cost, key.first, key.second);
  }

 private:
  Problem problem_;
  bool with_faults_;
  std::size_t fault_word_;
  std::size_t words_;
  bool weighted_;
  std::vector<Bits> rows_;
  std::map<std::pair<Weight, std::uint32_t>, Cost> least_costs_;
};

/// What pagmo asks of a problem. It copies this freely.
struct PagmoProblem {
  Evaluator* evaluator = nullptr;

  [[nodiscard]] pagmo::vector_double fitness(const pagmo::vector_double& genes) const {
    return evaluator->evaluate(genes);
  }
  [[nodiscard]] std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
    return {pagmo::vector_double(get_nix(), 0), pagmo::vector_double(get_nix(), 1)};
  }
  [[nodiscard]] std::size_t get_nix() const { return evaluator->test_count(); }
  [[nodiscard]] std::size_t get_nobj() const { return evaluator->with_faults() ? 3 : 2; }
};

void run(const fs::path& file, bool with_faults) {
  constexpr unsigned population_size = 1500;
  constexpr unsigned generations = 180;
  Evaluator evaluator(read_problem(file), with_faults);
  const auto tests = static_cast<double>(evaluator.test_count());
  pagmo::population population(pagmo::problem(PagmoProblem{&evaluator}), 0, 1);
  Random random(1);
  for (unsigned member = 0; member < population_size; ++member) {
    const double density = std::pow(tests, -random.share());
    pagmo::vector_double genes(evaluator.test_count());
    for (double& gene : genes) gene = random.share() < density ? 1 : 0;
    population.push_back(genes);
  }
  pagmo::nsga2(generations, 0.95, 10, 1 / tests, 50, 1).evolve(population);
  evaluator.print();
}

}  // namespace
}  // namespace paretest

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::invalid_argument("usage: pagmo_front PROBLEM_FILE 2|3");
    paretest::run(argv[1], std::string_view(argv[2]) == "3");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
