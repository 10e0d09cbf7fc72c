#include "selection/front.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <tuple>

#include "selection/engine/cover.h"
#include "selection/engine/enumerate.h"
#include "selection/engine/front_listing.h"
#include "selection/engine/pareto_search.h"
#include "selection/engine/trace_front.h"
#include "support/parallel.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr double steps_per_front = 5.5e8;
constexpr double front_steps_per_entry = 100;
/// How many times those steps three objectives get.
constexpr double three_objective_factor = 4.5;

/// A front of cost against one blend of coverage and faults. Its points are on the full front.
struct Slice {
  Weight per_coverage = 0;
  Weight per_fault = 0;
  Steps percent = 0;  ///< Of the effort.
  std::vector<Bits> subsets;
};

void trace_slice(const Model& model, const Packing& packing, Slice& slice, std::uint64_t seed,
                 Effort& effort) {
  const Submodel blend = revalue(model, packing, slice.per_coverage, slice.per_fault, effort);
  Archive archive(blend.model, {}, effort);
  trace_front(blend.model, archive, seed, effort);
  for (const auto& [value, point] : archive.points()) {
    Bits& tests = slice.subsets.emplace_back(words_for(model.test_count()));
    for_each_bit(point.tests, [&](TestIndex test) { flip_bit(tests, blend.origins[test]); });
  }
}

/// Traces the front's two rims, coverage alone and faults first, and slices between them in which
/// a fault is worth less and less.
void seed_layers(const Model& model, const Packing& packing, Archive& archive, std::uint64_t seed,
                 Effort& effort) {
  const Weight coverage = packing.coverage(model.total_value) + 1;
  const Weight faults = packing.faults(model.total_value);
  std::vector slices{Slice{1, 0, 14}, Slice{1, coverage, 14}};
  for (int halvings = 0; halvings < 8; ++halvings) {
    slices.push_back({1, (2 * coverage / faults >> halvings) + 1, 2});
  }
  const Steps percent = effort.left() / 100;
  std::deque<Effort> forks;
  for (const Slice& slice : slices) forks.push_back(effort.fork(percent * slice.percent));
  in_parallel(slices.size(), [&](std::size_t index) {
    trace_slice(model, packing, slices[index], seed, forks[index]);
  });
  Cover cover(model, effort);
  for (std::size_t index = 0; index < slices.size(); ++index) {
    effort.spend(forks[index].spent());
    for (const Bits& tests : slices[index].subsets) {
      cover.become(tests);
      cover.offer_to(archive);
    }
  }
}

/// True if it has proved the front complete.
bool trace_layers(const Model& model, const Packing& packing, Archive& archive, std::uint64_t seed,
                  Effort& effort) {
  constexpr std::uint32_t most_enumerated = 48;
  seed_layers(model, packing, archive, seed, effort);
  ParetoSearch(model, archive, effort).polish();
  return model.test_count() <= most_enumerated && enumerate(model, archive, effort);
}

}  // namespace

Front pareto_front(const Problem& problem, const SearchOptions& options) {
  const Packing packing(problem, options.with_faults);
  Effort effort(steps_per_front, options);
  const Submodel submodel = reduce(problem, packing, max_total_cost, effort);
  const Model& model = submodel.model;
  effort.extend(front_steps_per_entry * static_cast<double>(model.entry_count()));
  Archive archive(model, packing, effort);
  if (packing.faults(model.total_value) == 0) {
    const bool exact = trace_front(model, archive, options.seed, effort);
    return list_front(problem, packing, submodel, archive, exact);
  }
  effort.extend(
      (three_objective_factor - 1) *
      (steps_per_front + front_steps_per_entry * static_cast<double>(model.entry_count())));
  const bool exact = trace_layers(model, packing, archive, options.seed, effort);
  return list_front(problem, packing, submodel, archive, exact);
}

Front exhaustive_front(const Problem& problem, const SearchOptions& options) {
  if (problem.tests.size() > max_exhaustive_tests) {
    throw UserError{
        ExitCode::usage,
        fmt::format("a suite of {} tests is too large for exhaustive, whose limit is {}",
                    problem.tests.size(), max_exhaustive_tests),
        "use --algorithm auto, which says when it has proved its front exact"};
  }
  const Packing packing(problem, options.with_faults);
  Effort effort(1e17, {.time_limit_s = options.time_limit_s});
  const Submodel submodel = reduce(problem, packing, max_total_cost, effort);
  Archive archive(submodel.model, packing, effort);
  Cover(submodel.model, effort).fill(max_total_cost, submodel.model.total_value, &archive);
  const bool exact = enumerate(submodel.model, archive, effort);
  return list_front(problem, packing, submodel, archive, exact);
}

std::vector<Subset> non_dominated(std::vector<Subset> points, bool with_faults) {
  const auto faults_of = [&](const Subset& point) {
    return with_faults ? std::int64_t{point.faults} : 0;
  };
  std::ranges::stable_sort(points, {}, [&](const Subset& point) {
    return std::tuple(point.cost, -faults_of(point), -point.coverage);
  });
  // The most coverage so far with at least so many faults. It falls as the faults rise.
  std::map<std::int64_t, Weight> best{{0, 0}};
  std::vector<Subset> kept;
  for (Subset& point : points) {
    const auto rival = best.lower_bound(faults_of(point));
    if (rival != best.end() && rival->second >= point.coverage) continue;
    const auto place = best.insert_or_assign(faults_of(point), point.coverage).first;
    while (place != best.begin() && std::prev(place)->second <= point.coverage) {
      best.erase(std::prev(place));
    }
    kept.push_back(std::move(point));
  }
  return kept;
}

}  // namespace paretest
