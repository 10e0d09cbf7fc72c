// A test's gain only falls as others are taken, so a heap of stale rates is put right at its top
// alone. Each test keeps the list of what it still adds, which soon is short.

#include "selection/additional_greedy.h"

#include <algorithm>
#include <memory>

namespace paretest {
namespace {

struct Candidate {
  double rate = 0;
  TestIndex test = 0;
  std::span<const std::uint32_t> covers;  ///< Those not known to be covered.
  std::size_t offset = 0;                 ///< Of its room for a shorter list.

  bool operator<(const Candidate& other) const {
    return rate != other.rate ? rate < other.rate : test > other.test;
  }
};

}  // namespace

AdditionalGreedy::AdditionalGreedy(const Problem& problem, const Subset& whole, bool with_faults)
    : problem_(problem) {
  if (!with_faults || whole.faults == 0) return;
  per_coverage_ = whole.faults;
  per_fault_ = static_cast<double>(std::max<Weight>(whole.coverage, 1));
}

double AdditionalGreedy::rate(TestIndex test, Weight coverage, std::size_t faults) const {
  const double gain =
      per_coverage_ * static_cast<double>(coverage) + per_fault_ * static_cast<double>(faults);
  // Among the tests that cost nothing, the one that adds more still comes first.
  return gain / std::max(static_cast<double>(problem_.tests[test].cost), 0x1p-200);
}

double AdditionalGreedy::lone_rate(TestIndex test) const {
  Weight coverage = 0;
  for (const std::uint32_t index : problem_.tests[test].covers) coverage += problem_.weights[index];
  return rate(test, coverage, problem_.tests[test].faults.size());
}

std::vector<TestIndex> AdditionalGreedy::order(std::span<const TestIndex> tests) {
  std::vector<Weight> weights = problem_.weights;
  std::vector<bool> revealed(problem_.fault_count);
  std::vector<Candidate> heap;
  std::size_t entry_count = 0;
  for (const TestIndex test : tests) {
    heap.push_back({lone_rate(test), test, problem_.tests[test].covers, entry_count});
    entry_count += problem_.tests[test].covers.size();
  }
  const auto room = std::make_unique_for_overwrite<std::uint32_t[]>(entry_count);
  work_ += entry_count + weights.size();
  std::make_heap(heap.begin(), heap.end());
  std::vector<TestIndex> order;
  while (!heap.empty()) {
    std::pop_heap(heap.begin(), heap.end());
    Candidate& top = heap.back();
    const std::vector<std::uint32_t>& faults = problem_.tests[top.test].faults;
    work_ += top.covers.size() + faults.size() + 100;
    Weight coverage = 0;
    std::uint32_t* end = room.get() + top.offset;
    for (const std::uint32_t index : top.covers) {
      coverage += weights[index];
      *end = index;
      end += weights[index] != 0;
    }
    top.covers = {room.get() + top.offset, end};
    top.rate = rate(top.test, coverage,
                    std::ranges::count_if(faults, [&](auto fault) { return !revealed[fault]; }));
    if (top.rate > 0 && top < heap.front()) {
      std::push_heap(heap.begin(), heap.end());
      continue;
    }
    if (top.rate > 0) {
      order.push_back(top.test);
      for (const std::uint32_t index : top.covers) weights[index] = 0;
      for (const std::uint32_t fault : faults) revealed[fault] = true;
    }
    heap.pop_back();
  }
  return order;
}

}  // namespace paretest
