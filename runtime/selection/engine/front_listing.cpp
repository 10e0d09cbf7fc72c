#include "selection/engine/front_listing.h"

#include <algorithm>

namespace paretest {
namespace {

/// Counts the distinct faults of subsets, whether or not faults were an objective.
class FaultCounter {
 public:
  explicit FaultCounter(const Problem& problem)
      : problem_(problem), revealers_(words_for(problem.tests.size())), seen_(problem.fault_count) {
    for (TestIndex test = 0; test < problem.tests.size(); ++test) {
      if (!problem.tests[test].faults.empty()) flip_bit(revealers_, test);
    }
  }

  std::uint32_t count(const Bits& tests) {
    ++round_;
    std::uint32_t count = 0;
    for (std::size_t word = 0; word < tests.size(); ++word) {
      for_each_bit(tests[word] & revealers_[word], word, [&](TestIndex test) {
        for (const std::uint32_t fault : problem_.tests[test].faults) {
          count += seen_[fault] != round_;
          seen_[fault] = round_;
        }
      });
    }
    return count;
  }

 private:
  const Problem& problem_;
  Bits revealers_;
  std::vector<std::size_t> seen_;  ///< The last round that met each fault.
  std::size_t round_ = 0;
};

}  // namespace

Front list_front(const Problem& problem, const Packing& packing, const Submodel& submodel,
                 Archive& archive, bool exact) {
  archive.sweep_layers();
  std::vector<std::pair<Weight, const Archive::Point*>> points;
  std::size_t listed = 0;
  for (const auto& [value, point] : archive.points()) {
    if (value + submodel.taken_value == 0) continue;
    points.emplace_back(value + submodel.taken_value, &point);
    listed += submodel.taken.size() + count_bits(point.tests);
  }
  std::ranges::stable_sort(points, {}, [](const auto& entry) { return entry.second->cost; });
  const std::size_t stride = listed / max_listed_tests + 1;

  Front front{.exact = exact && stride == 1};
  Bits taken(words_for(problem.tests.size()));
  for (const TestIndex test : submodel.taken) flip_bit(taken, test);
  FaultCounter faults(problem);
  for (std::size_t at = (points.size() - 1) % stride; at < points.size(); at += stride) {
    const auto& [value, point] = points[at];
    Bits tests = taken;
    for_each_bit(point->tests, [&](TestIndex test) { flip_bit(tests, submodel.origins[test]); });
    front.points.push_back({point->cost + submodel.taken_cost, packing.coverage(value),
                            faults.count(tests), indexes_of(tests)});
  }
  return front;
}

}  // namespace paretest
