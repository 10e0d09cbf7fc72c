#include "selection/select.h"

#include <algorithm>
#include <numeric>

#include "selection/engine/incumbent.h"

namespace paretest {
namespace {

constexpr double steps_per_search = 3e8;
constexpr double steps_per_entry = 60;

Submodel reduce_and_allow(const Problem& problem, const Packing& packing, Cost max_cost,
                          Effort& effort) {
  Submodel submodel = reduce(problem, packing, max_cost, effort);
  effort.extend(steps_per_entry * static_cast<double>(submodel.model.entry_count()));
  return submodel;
}

/// Drops, dearest first, the tests that add nothing to the others.
Subset without_redundant_tests(const Problem& problem, std::vector<TestIndex> tests,
                               bool with_faults) {
  std::vector<std::uint32_t> coverers(problem.weights.size());
  std::vector<std::uint32_t> revealers(problem.fault_count);
  const auto count = [&](TestIndex test, int change) {
    for (const std::uint32_t index : problem.tests[test].covers) coverers[index] += change;
    for (const std::uint32_t index : problem.tests[test].faults) revealers[index] += change;
  };
  const auto shared = [](const auto& indexes, const auto& counts) {
    return std::ranges::all_of(indexes, [&](std::uint32_t index) { return counts[index] > 1; });
  };
  for (const TestIndex test : tests) count(test, 1);
  std::ranges::stable_sort(tests, std::greater{},
                           [&](TestIndex test) { return problem.tests[test].cost; });
  std::vector<TestIndex> kept;
  for (const TestIndex test : tests) {
    if (shared(problem.tests[test].covers, coverers) &&
        (!with_faults || shared(problem.tests[test].faults, revealers))) {
      count(test, -1);
    } else {
      kept.push_back(test);
    }
  }
  return evaluate(problem, kept);
}

struct Best {
  Bits tests;
  Weight value = 0;
  Weight bound = 0;
};

/// The most value within `budget`, and then the least cost for it, which makes it a front point.
Best most_value(const Model& model, Cost budget, std::uint64_t seed, Effort& effort) {
  Incumbent most(model, Incumbent::Kind::most_value, budget);
  solve(model, most, seed, effort);
  if (effort.exhausted() || !most.proved()) return {most.tests(), most.value(), most.bound()};
  const Effort::Cap cap(effort, effort.left() / 4);
  Incumbent cheapest(model, Incumbent::Kind::least_cost, most.value());
  cheapest.offer(most.cost(), most.value(), most.tests());
  solve(model, cheapest, seed, effort);
  return {cheapest.tests(), cheapest.value(), most.bound()};
}

Selection selection_of(const Problem& problem, const Submodel& submodel, const Best& best,
                       Weight taken_value, bool with_faults) {
  return {without_redundant_tests(problem, submodel.lift(best.tests), with_faults),
          best.bound + taken_value, best.bound == best.value,
          static_cast<double>(best.bound - best.value) /
              static_cast<double>(std::max<Weight>(best.value + taken_value, 1))};
}

/// No subset within `budget` covers more.
Weight coverage_bound(const Submodel& submodel, const Packing& packing, Cost budget,
                      std::uint64_t seed, Effort& effort) {
  const Submodel plain = revalue(submodel.model, packing, 1, 0, effort);
  Incumbent incumbent(plain.model, Incumbent::Kind::most_value, budget);
  solve(plain.model, incumbent, seed, effort);
  return incumbent.bound() + packing.coverage(submodel.taken_value);
}

Selection select_blend(const Problem& problem, const Packing& packing, const Submodel& submodel,
                       Cost budget, const SearchOptions& options, Effort& effort) {
  const Subset whole = whole_suite(problem);
  Weight per_coverage = (100 - options.fault_percent) * Weight{whole.faults};
  Weight per_fault = options.fault_percent * std::max<Weight>(whole.coverage, 1);
  const Weight common = std::gcd(per_coverage, per_fault);
  per_coverage /= common;
  per_fault /= common;

  Submodel blend = revalue(submodel.model, packing, per_coverage, per_fault, effort);
  Best best;
  {
    const Effort::Cap cap(effort, effort.left() / 4 * 3);
    best = most_value(blend.model, budget, options.seed, effort);
  }
  for (TestIndex& origin : blend.origins) origin = submodel.origins[origin];
  blend.taken = submodel.taken;
  const Weight taken_value = per_coverage * packing.coverage(submodel.taken_value) +
                             per_fault * packing.faults(submodel.taken_value);
  Selection selection = selection_of(problem, blend, best, taken_value, true);
  selection.bound = selection.subset.coverage == whole.coverage
                        ? whole.coverage
                        : coverage_bound(submodel, packing, budget, options.seed, effort);
  return selection;
}

}  // namespace

Selection select_subset(const Problem& problem, Cost budget, const SearchOptions& options) {
  const Packing packing(problem, options.with_faults);
  Effort effort(steps_per_search, options);
  const Submodel submodel = reduce_and_allow(problem, packing, budget, effort);
  budget = std::max<Cost>(budget, 0);
  if (packing.faults(submodel.model.total_value + submodel.taken_value) != 0) {
    return select_blend(problem, packing, submodel, budget, options, effort);
  }
  const Best best = most_value(submodel.model, budget, options.seed, effort);
  return selection_of(problem, submodel, best, submodel.taken_value, false);
}

Minimum minimize(const Problem& problem, Weight coverage, const SearchOptions& options) {
  const Packing packing(problem, options.with_faults);
  Effort effort(steps_per_search, options);
  const Submodel submodel = reduce_and_allow(problem, packing, max_total_cost, effort);
  const Weight missing = std::max<Weight>(coverage - packing.coverage(submodel.taken_value), 0);
  // No amount of coverage makes up for a fault in a packed value.
  Incumbent incumbent(submodel.model, Incumbent::Kind::least_cost,
                      packing.pack(missing, packing.faults(submodel.model.total_value)));
  solve(submodel.model, incumbent, options.seed, effort);
  return {without_redundant_tests(problem, submodel.lift(incumbent.tests()), options.with_faults),
          -incumbent.bound(), incumbent.proved()};
}

}  // namespace paretest
