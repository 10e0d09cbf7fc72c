#include "selection/engine/pareto_search.h"

#include <algorithm>
#include <utility>

#include "support/sort_unique.h"

namespace paretest {

ParetoSearch::ParetoSearch(const Model& model, Archive& archive, Effort& effort)
    : model_(model),
      archive_(archive),
      effort_(effort),
      cover_(model, effort),
      overlaps_(model.test_count()),
      overlapping_(model.test_count() + 1) {}

void ParetoSearch::try_flips() {
  std::set<Weight>& fresh = archive_.fresh();
  bool rising = true;
  while (!fresh.empty() && !effort_.exhausted()) {
    auto next = fresh.lower_bound(cover_.value());
    if (next == (rising ? fresh.end() : fresh.begin())) rising = !rising;
    if (!rising) --next;
    const Weight value = *next;
    fresh.erase(next);
    if (!move_to(value)) continue;
    flipped_.push_back(value);
    flip_each();
  }
}

void ParetoSearch::polish() {
  try_flips();
  while (!flipped_.empty() && !effort_.exhausted()) {
    try_swaps();
    try_flips();
  }
}

void ParetoSearch::try_swaps() {
  constexpr std::size_t most = 8000;
  std::vector<Weight> values = std::exchange(flipped_, {});
  sort_unique(values);
  effort_.spend(60 * values.size());
  const std::size_t stride = values.size() / most + 1;
  for (std::size_t at = 0; at < values.size() && !effort_.exhausted(); at += stride) {
    if (!move_to(values[at])) continue;
    swap_overlapping();
    swap_near_misses();
  }
}

bool ParetoSearch::move_to(Weight value) {
  effort_.spend(100);
  const auto point = archive_.points().find(value);
  if (point == archive_.points().end() || archive_.is_beaten_from_above(value, point->second)) {
    return false;
  }
  cover_.become(point->second.tests);
  return true;
}

void ParetoSearch::flip_each() {
  const Cost base_cost = cover_.cost();
  const Weight base_value = cover_.value();
  const auto offer_flip = [&](TestIndex test, Cost cost, Weight value) {
    if (!archive_.wants(cost, value) || effort_.exhausted()) return;
    neighbour_ = cover_.tests();
    flip_bit(neighbour_, test);
    archive_.accept(cost, value, neighbour_);
  };
  const std::size_t words = cover_.tests().size();
  for (std::size_t word = 0; word < words; ++word) {
    const std::uint64_t in = cover_.tests()[word];
    const std::uint64_t all = ~0ULL >> (word + 1 < words ? 0 : 64 * words - model_.test_count());
    for_each_bit(in, word, [&](TestIndex test) {
      offer_flip(test, base_cost - model_.costs[test], base_value - cover_.worth(test));
    });
    for_each_bit(all & ~in, word, [&](TestIndex test) {
      offer_flip(test, base_cost + model_.costs[test], base_value + cover_.worth(test));
    });
  }
  effort_.spend(3 * model_.test_count() / 2);
}

/// Tries each chosen test against those that would make up for some of its loss.
void ParetoSearch::swap_overlapping() {
  for_each_bit(cover_.tests(), [&](TestIndex dropped) {
    std::size_t count = 0;
    for (const ElementIndex element : model_.elements_of[dropped]) {
      if (!cover_.has_one_owner(element)) continue;
      const Weight weight = model_.weights[element];
      for (const TestIndex added : model_.tests_of[element]) {
        overlapping_[count] = added;
        count += overlaps_[added] == 0;
        overlaps_[added] += weight;
      }
      effort_.spend(model_.tests_of[element].size() + 5);
    }
    for (const TestIndex added : std::span(overlapping_).first(count)) {
      const Weight overlap = std::exchange(overlaps_[added], 0);
      if (added != dropped) offer_swap(dropped, added, overlap);
    }
    effort_.spend(model_.elements_of[dropped].size() + 2 * count);
  });
}

/// Pairs the flips that come nearest to the front. Other pairs of unrelated tests seldom reach it.
/// A pair that overlaps is undervalued here, but was offered at its true value just before.
void ParetoSearch::swap_near_misses() {
  constexpr std::size_t kept_misses = 16;
  for (auto& misses : misses_) misses.clear();
  for (TestIndex test = 0; test < model_.test_count(); ++test) {
    if (cover_.worth(test) == 0) continue;
    const bool in = cover_.has(test);
    const Cost sign = in ? -1 : 1;
    const Cost ceiling = archive_.ceiling(cover_.value() + sign * cover_.worth(test));
    misses_[in].push_back({cover_.cost() + sign * model_.costs[test] - ceiling, test});
  }
  for (auto& misses : misses_) {
    if (misses.size() <= kept_misses) continue;
    std::ranges::partial_sort(misses, misses.begin() + kept_misses);
    misses.resize(kept_misses);
  }
  for (const Miss& dropped : misses_[1]) {
    for (const Miss& added : misses_[0]) offer_swap(dropped.second, added.second, 0);
  }
  effort_.spend(8 * model_.test_count() + 2 * misses_[0].size() * misses_[1].size());
}

void ParetoSearch::offer_swap(TestIndex dropped, TestIndex added, Weight overlap) {
  const Cost cost = cover_.cost() - model_.costs[dropped] + model_.costs[added];
  const Weight value = cover_.value() - cover_.worth(dropped) + cover_.worth(added) + overlap;
  if (!archive_.wants(cost, value)) return;
  neighbour_ = cover_.tests();
  flip_bit(neighbour_, dropped);
  flip_bit(neighbour_, added);
  archive_.accept(cost, value, neighbour_);
}

}  // namespace paretest
