// The search for a whole front, in four stages.
//
// 1. Greedy prefixes, the cheapest full cover, and the rounded relaxation at each prefix's budget
//    give a coarse front.
// 2. Local search fills it in. It is quick to vary a subset by small tests, but cannot exchange
//    several large tests for several others.
// 3. Probes find such exchanges: branch and bound at single budgets where the front lies farthest
//    below the relaxation. They ask for a margin, which spares them the long proof that the small
//    tests are packed in the best way.
// 4. Branch and bound over windows of the front finds what is left, and proves that nothing is.

#include "selection/engine/trace_front.h"

#include <algorithm>

#include "selection/engine/branch_and_bound.h"
#include "selection/engine/enumerate.h"
#include "selection/engine/incumbent.h"
#include "selection/engine/pareto_search.h"

namespace paretest {
namespace {

class FrontTracer {
 public:
  FrontTracer(const Model& model, Archive& archive, Effort& effort)
      : archive_(archive),
        effort_(effort),
        tree_(model, archive, effort),
        search_(model, archive, effort) {}

  bool run() {
    constexpr std::size_t probe_count = 120;
    constexpr std::size_t window_count = 25;
    relax_along_front();
    // Cutting up the coarse front keeps its dense stretches from taking all of the effort.
    const std::vector<CostRange> stretches = cut({}, probe_count);
    const std::vector<CostRange> windows = cut({}, window_count);
    {
      const Effort::Cap cap(effort_, effort_.left() / 2);
      search_.try_flips();
    }
    probe(stretches);
    search_.polish();
    return prove(windows);
  }

 private:
  /// Cuts `range` into at most `count` pieces with equally many gaps of the front.
  std::vector<CostRange> cut(CostRange range, std::size_t count) {
    archive_.list_needs(range, needs_);
    effort_.spend(15 * needs_.size() + 100);
    const std::size_t size = (needs_.size() + count - 1) / count;
    std::vector<CostRange> pieces;
    for (std::size_t first = 0; first < needs_.size(); first += size) {
      const Cost high = needs_[std::min(first + size, needs_.size()) - 1].budget;
      pieces.push_back({range.low, high});
      range.low = high + 1;
    }
    return pieces;
  }

  void relax_along_front() {
    constexpr std::size_t most = 400;
    const Effort::Cap cap(effort_, effort_.left() / 3);
    archive_.list_needs({}, needs_);
    for (std::size_t at = 0; at < needs_.size(); at += needs_.size() / most + 1) {
      if (!effort_.exhausted()) hull_.push_back(tree_.relax(needs_[at]));
    }
  }

  [[nodiscard]] double depth_below_hull(Need need) const {
    double depth = DualBound().slack(need);
    for (const DualBound& line : hull_) depth = std::min(depth, line.slack(need));
    return depth;
  }

  /// Goes from dear to cheap, as the relaxation was left at the dear end.
  void probe(const std::vector<CostRange>& stretches) {
    constexpr std::size_t samples = 16;
    constexpr double margin_share = 0.05;
    const Effort::Cap cap(effort_, effort_.left() / 2);
    for (std::size_t stretch = stretches.size(); stretch-- > 0 && !effort_.exhausted();) {
      archive_.list_needs(stretches[stretch], needs_);
      if (needs_.size() < samples || hull_.empty()) continue;
      std::pair<double, Cost> deepest;
      for (std::size_t at = 0; at < needs_.size(); at += needs_.size() / samples) {
        deepest = std::max(deepest, {depth_below_hull(needs_[at]), needs_[at].budget});
      }
      const auto margin = static_cast<Weight>(deepest.first * margin_share);
      if (margin == 0) continue;
      archive_.set_margin(margin);
      search_within(effort_.left() / 8, {deepest.second, deepest.second});
      archive_.set_margin(0);
      search_.try_flips();
    }
  }

  /// A window may take twice its share of the effort. One that needs more is halved for later.
  bool prove(std::vector<CostRange> windows) {
    while (!windows.empty()) {
      std::vector<CostRange> open;
      for (std::size_t at = 0; at < windows.size(); ++at) {
        if (effort_.exhausted()) return false;
        const auto later = static_cast<Steps>(windows.size() - at - 1);
        if (!search_within(2 * (effort_.left() / (later + 2)), windows[at])) {
          for (const CostRange half : cut(windows[at], 2)) open.push_back(half);
        }
        search_.polish();
      }
      windows = std::move(open);
    }
    return true;
  }

  bool search_within(Steps steps, CostRange range) {
    const Effort::Cap cap(effort_, steps);
    return tree_.search(range);
  }

  Archive& archive_;
  Effort& effort_;
  BranchAndBound tree_;
  ParetoSearch search_;
  std::vector<DualBound> hull_;
  std::vector<Need> needs_;
};

/// A huge model gets only some of its prefixes, as all of them would not fit in memory.
void offer_greedy_prefixes(const Model& model, Archive& archive, Effort& effort) {
  constexpr std::uint32_t most_tests = 20'000;
  constexpr Weight samples = 100;
  Cover cover(model, effort);
  if (model.test_count() <= most_tests) {
    return cover.fill(model.total_cost, model.total_value, &archive);
  }
  while (cover.value() < model.total_value) {
    const Weight next = cover.value() + model.total_value / samples + 1;
    cover.fill(model.total_cost, std::min(next, model.total_value));
    cover.offer_to(archive);
  }
}

}  // namespace

bool trace_front(const Model& model, Archive& archive, std::uint64_t seed, Effort& effort) {
  offer_greedy_prefixes(model, archive, effort);
  {
    const Effort::Cap cap(effort, effort.left() / 4);
    Incumbent full_cover(model, Incumbent::Kind::least_cost, model.total_value);
    solve(model, full_cover, seed, effort);
    archive.offer(full_cover.cost(), full_cover.value(), full_cover.tests());
  }
  if (!suits_simplex(model, effort.left() / 3)) {
    ParetoSearch(model, archive, effort).polish();
    return false;
  }
  const bool small = model.test_count() <= small_model_tests;
  {
    const Effort::Cap cap(effort, effort.left() / (small ? 4 : 1));
    if (FrontTracer(model, archive, effort).run()) return true;
  }
  return small && enumerate(model, archive, effort);
}

}  // namespace paretest
