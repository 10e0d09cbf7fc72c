#include "selection/engine/cover.h"

#include <algorithm>

namespace paretest {

Cover::Cover(const Model& model, Effort& effort)
    : model_(model),
      effort_(effort),
      tests_(words_for(model.test_count())),
      worths_(model.test_count()),
      holders_(model.element_count()) {
  for (TestIndex test = 0; test < model.test_count(); ++test) {
    Weight worth = 0;
    for (const ElementIndex element : model.elements_of[test]) worth += model.weights[element];
    worths_[test] = worth;
  }
  effort.spend(model.entry_count() / 2);
}

void Cover::flip(TestIndex test) {
  const bool adding = !has(test);
  const Weight sign = adding ? 1 : -1;
  const Weight worth = worths_[test];
  Weight* const worths = worths_.data();
  std::size_t steps = 2 * model_.elements_of[test].size() + 20;
  for (const ElementIndex element : model_.elements_of[test]) {
    Holders& holders = holders_[element];
    const std::uint32_t others = adding ? holders.count++ : --holders.count;
    const TestIndex other = adding ? holders.tests : holders.tests ^ test;
    holders.tests ^= test;
    if (others > 1) continue;
    const Weight change = sign * model_.weights[element];
    if (others == 1) {
      worths[other] -= change;
    } else {
      for (const TestIndex rival : model_.tests_of[element]) worths[rival] -= change;
      steps += model_.tests_of[element].size() / 2 + 6;
    }
  }
  worths_[test] = worth;
  flip_bit(tests_, test);
  cost_ += sign * model_.costs[test];
  value_ += sign * worth;
  effort_.spend(steps);
}

void Cover::become(const Bits& tests) {
  // Adding first keeps shared elements covered throughout, which spares their long lists.
  const auto flip_test = [&](TestIndex test) { flip(test); };
  for (std::size_t word = 0; word < tests.size(); ++word) {
    for_each_bit(tests[word] & ~tests_[word], word, flip_test);
  }
  for (std::size_t word = 0; word < tests.size(); ++word) {
    for_each_bit(tests_[word] & ~tests[word], word, flip_test);
  }
  effort_.spend(2 * tests.size());
}

/// Flips the wanted test of highest priority until `done()`. Priorities may only fall, and a test
/// that is not wanted may not come to be, so a stale entry is put right when it reaches the top.
template <typename Priority, typename Wanted, typename Done>
void Cover::flip_greedily(Priority priority, Wanted wanted, Done done) {
  if (done()) return;
  heap_.clear();
  for (TestIndex test = 0; test < model_.test_count(); ++test) {
    if (wanted(test)) heap_.emplace_back(priority(test), test);
  }
  std::ranges::make_heap(heap_);
  effort_.spend(model_.test_count() + 10 * heap_.size());
  while (!heap_.empty()) {
    effort_.spend(5 * std::bit_width(heap_.size()));
    std::ranges::pop_heap(heap_);
    const auto [old_priority, test] = heap_.back();
    heap_.pop_back();
    if (!wanted(test)) continue;
    if (const double now = priority(test); now < old_priority) {
      heap_.emplace_back(now, test);
      std::ranges::push_heap(heap_);
      continue;
    }
    flip(test);
    if (done()) return;
  }
}

void Cover::fill(Cost budget, Weight enough, Goal* goal) {
  flip_greedily([&](TestIndex test) { return rate(test, enough - value_); },
                [&](TestIndex test) {
                  return model_.costs[test] <= budget - cost_ && worths_[test] > 0 && !has(test);
                },
                [&] {
                  if (goal != nullptr) offer_to(*goal);
                  return value_ >= enough || model_.costs.empty() ||
                         model_.costs.front() > budget - cost_;
                });
}

void Cover::shrink(Cost budget) {
  flip_greedily([&](TestIndex test) { return -rate(test, model_.total_value); },
                [&](TestIndex test) { return has(test); }, [&] { return cost_ <= budget; });
}

bool Cover::trim(Weight least) {
  const Cost before = cost_;
  for (TestIndex test = model_.test_count(); test-- > 0;) {
    if (value_ - worths_[test] >= least && has(test)) flip(test);
  }
  effort_.spend(model_.test_count());
  return cost_ != before;
}

void Cover::fit(Cost budget) {
  trim(value_);
  shrink(budget);
  do fill(budget);
  while (trim(value_));
}

void Cover::reach(Weight value) {
  fill(model_.total_cost, value);
  trim(value_);
  trim(value);
}

}  // namespace paretest
