#include "selection/comparison.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <set>
#include <tuple>

#include "support/parallel.h"

namespace paretest {
namespace {

template <typename Result>
struct Runs {
  std::vector<Result> results;
  double cpu_s = 0;

  template <typename Measure>
  [[nodiscard]] Sample sample(Measure measure) const {
    std::vector<double> values;
    for (const Result& result : results) values.push_back(static_cast<double>(measure(result)));
    return sample_of(values);
  }
};

/// Calls `run(algorithm, options)` for every run of every algorithm, an algorithm at a time, so
/// that the process's CPU time belongs to it.
template <typename Result, typename Algorithm, typename Run>
std::vector<Runs<Result>> run_all(std::span<const Algorithm> algorithms, const Contest& contest,
                                  Run run) {
  const auto runs_of = [&](const Algorithm& each) { return each.is_random ? contest.runs : 1; };
  double total = 0;
  for (const Algorithm& algorithm : algorithms) total += static_cast<double>(runs_of(algorithm));
  std::atomic<int> done = 0;
  std::vector<Runs<Result>> all;
  for (const Algorithm& algorithm : algorithms) {
    Runs<Result>& runs = all.emplace_back();
    runs.results.resize(runs_of(algorithm));
    const std::clock_t start = std::clock();
    in_parallel(runs.results.size(), [&](std::size_t index) {
      SearchOptions options = contest.options;
      options.seed += index;
      options.on_progress = nullptr;
      runs.results[index] = run(algorithm, options);
      if (contest.options.on_progress) contest.options.on_progress(++done / total);
    });
    runs.cpu_s = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC /
                 static_cast<double>(runs.results.size());
  }
  return all;
}

}  // namespace

FrontComparison compare_fronts(const Problem& problem, std::span<const FrontAlgorithm> algorithms,
                               const Contest& contest) {
  const bool with_faults = contest.options.with_faults;
  const auto all = run_all<Front>(
      algorithms, contest, [&](const FrontAlgorithm& algorithm, const SearchOptions& options) {
        Front front = algorithm.run(problem, options, contest.evolution);
        for (Subset& point : front.points) point.tests = std::vector<TestIndex>();
        return front;
      });

  Front pool;
  if (problem.tests.size() <= max_exhaustive_tests)
    pool = exhaustive_front(problem, contest.options);
  for (const Runs<Front>& runs : all) {
    for (const Front& front : runs.results) {
      pool.points.append_range(front.points);
      pool.exact |= front.exact;
    }
  }
  const auto key = [&](const Subset& point) {
    return std::tuple(point.cost, point.coverage, with_faults ? point.faults : 0);
  };
  std::set<decltype(key({}))> reference;
  for (const Subset& point : non_dominated(std::move(pool.points), with_faults)) {
    reference.insert(key(point));
  }

  const Subset whole = whole_suite(problem);
  const auto is_undominated = [&](const Subset& point) { return reference.contains(key(point)); };
  FrontComparison comparison{reference.size(), pool.exact};
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Runs<Front>& runs = all[index];
    comparison.scores.push_back({algorithms[index].name,
                                 runs.sample([](const Front& each) { return each.points.size(); }),
                                 runs.sample([&](const Front& each) {
                                   return std::ranges::count_if(each.points, is_undominated);
                                 }),
                                 runs.sample([&](const Front& each) {
                                   return hypervolume(each.points, whole, with_faults);
                                 }),
                                 runs.cpu_s});
  }
  return comparison;
}

std::vector<MinimumScore> compare_minima(const Problem& problem, Weight coverage,
                                         std::span<const MinimizeAlgorithm> algorithms,
                                         const Contest& contest) {
  const auto all = run_all<Subset>(
      algorithms, contest, [&](const MinimizeAlgorithm& algorithm, const SearchOptions& options) {
        return algorithm.run(problem, coverage, options, contest.evolution);
      });
  std::vector<MinimumScore> scores;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Runs<Subset>& runs = all[index];
    scores.push_back({algorithms[index].name,
                      runs.sample([](const Subset& each) { return each.tests.size(); }),
                      runs.sample([](const Subset& each) { return each.cost; }), runs.cpu_s});
  }
  return scores;
}

}  // namespace paretest
