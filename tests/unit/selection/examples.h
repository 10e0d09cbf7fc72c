#pragma once

// Small problems, and the slow and obviously right answers to check against.

#include <algorithm>
#include <set>
#include <tuple>

#include "selection/problem.h"
#include "selection/random.h"

namespace paretest {

/// Cost, coverage and faults.
using Triple = std::tuple<Cost, Weight, std::uint32_t>;

/// A problem with unit weights.
inline Problem problem_of(std::vector<ProblemTest> tests) {
  Problem problem{.tests = std::move(tests)};
  for (const ProblemTest& test : problem.tests) {
    for (const std::uint32_t index : test.covers) {
      problem.weights.resize(std::max<std::size_t>(problem.weights.size(), index + 1), 1);
    }
    for (const std::uint32_t fault : test.faults) {
      problem.fault_count = std::max(problem.fault_count, fault + 1);
    }
  }
  return problem;
}

/// Yoo and Harman's example.
inline Problem paper_example() {
  return problem_of({{"T1", 4, {0, 1, 2, 3, 4, 5, 6, 7}},
                     {"T2", 5, {0, 1, 3, 4, 5, 6, 7, 8, 9}},
                     {"T3", 3, {0, 1, 2, 8}},
                     {"T4", 3, {0, 1, 2, 3, 4}}});
}

/// The seed also picks the kind: equal, small, proportional or vast costs, unit or vast weights,
/// and the density. Free tests, empty tests and copies all occur.
inline Problem random_problem(std::uint64_t seed, std::uint32_t test_count,
                              std::uint32_t requirement_count) {
  Random random(seed);
  const auto spread = [&](int bits) {
    const std::uint64_t word = random.word();
    return static_cast<std::int64_t>(word >> (63 - random.below(bits)));
  };
  Problem problem{.fault_count = random.below(6)};
  const std::uint32_t weight_kind = random.below(4);
  for (std::uint32_t index = 0; index < requirement_count; ++index) {
    problem.weights.push_back(weight_kind < 2 ? 1 + weight_kind
                                              : 1 + spread(weight_kind == 2 ? 4 : 36));
  }
  const std::uint32_t cost_kind = random.below(5);
  const double density = (1.0 + random.below(5)) / (4 + test_count / 2.0);
  for (std::uint32_t index = 0; index < test_count; ++index) {
    ProblemTest test;
    for (std::uint32_t each = 0; each < requirement_count; ++each) {
      if (random.share() < density) test.covers.push_back(each);
    }
    for (std::uint32_t each = 0; each < problem.fault_count; ++each) {
      if (random.share() < density / 2) test.faults.push_back(each);
    }
    const Cost costs[] = {1, random.below(10), 1 + std::ssize(test.covers), 1 + spread(16),
                          spread(54)};
    test.cost = costs[cost_kind];
    problem.tests.push_back(index > 0 && random.below(20) == 0 ? problem.tests.back() : test);
  }
  return problem;
}

inline Triple triple_of(const Subset& subset, bool with_faults) {
  return {subset.cost, subset.coverage, with_faults ? subset.faults : 0};
}

inline std::vector<Triple> triples_of(const std::vector<Subset>& subsets, bool with_faults) {
  std::vector<Triple> triples;
  triples.reserve(subsets.size());
  for (const Subset& subset : subsets) triples.push_back(triple_of(subset, with_faults));
  std::ranges::sort(triples);
  return triples;
}

inline std::vector<Subset> every_subset(const Problem& problem) {
  std::vector<Subset> subsets;
  for (std::uint32_t mask = 0; mask >> problem.tests.size() == 0; ++mask) {
    std::vector<TestIndex> tests;
    for (TestIndex test = 0; test < problem.tests.size(); ++test) {
      if ((mask >> test & 1) != 0) tests.push_back(test);
    }
    subsets.push_back(evaluate(problem, tests));
  }
  return subsets;
}

/// The distinct triples that no other dominates, but for those that achieve nothing.
inline std::vector<Triple> slow_front(const std::vector<Subset>& subsets, bool with_faults) {
  std::set<Triple> ordered;
  for (const Subset& subset : subsets) {
    ordered.emplace(subset.cost, -subset.coverage, with_faults ? ~subset.faults : ~0U);
  }
  std::vector<Subset> kept(1);
  for (const auto& [cost, negated_coverage, inverted_faults] : ordered) {
    const Subset point{cost, -negated_coverage, ~inverted_faults};
    const auto is_as_good = [&](const Subset& other) {
      return other.coverage >= point.coverage && other.faults >= point.faults;
    };
    if (std::ranges::none_of(kept, is_as_good)) kept.push_back(point);
  }
  kept.erase(kept.begin());
  return triples_of(kept, with_faults);
}

/// Whether `subset` lists distinct tests in order, and states their totals truly.
inline bool is_truthful(const Problem& problem, const Subset& subset) {
  const Subset actual = evaluate(problem, subset.tests);
  return actual.tests == subset.tests && triple_of(actual, true) == triple_of(subset, true) &&
         std::ranges::adjacent_find(subset.tests) == subset.tests.end();
}

}  // namespace paretest
