#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planning/allocation.h"
#include "planning/plan.h"

namespace paretest {

/// The ways to spend what is left of a budget on some candidates. The engine sees a plain sum of
/// costs; the allocation has the last word on what fits.
class Spender {
 public:
  /// `limit` is each shard's. Every problem given later has the suite's tests, with their costs.
  Spender(const Tariff& tariff, std::size_t shard_count, Cost limit, const SearchOptions& search);

  /// Takes them whatever they cost.
  void force(std::span<const TestIndex> tests, Reason reason);

  /// Takes all of them or none. Returns whether it took them.
  bool take_all(std::span<const TestIndex> tests, Reason reason);

  /// Takes each that still fits, in the order given.
  void take_in_order(std::span<const TestIndex> tests, Reason reason);

  /// Takes the best subset for `problem`, then again from those that are left, and so on.
  void take_in_rounds(const Problem& problem, std::span<const TestIndex> tests, Reason reason);

  /// Gives a tenth of what is left to the tests that have waited longest.
  void take_longest_waiting(std::span<const TestIndex> tests, Reason reason);

  /// Takes the subset that adds most to what the chosen tests already cover and reveal.
  /// Returns how much better the best possible one can be, unless nothing fitted.
  std::optional<double> take_best(const Problem& problem, std::span<const TestIndex> tests,
                                  Reason reason);

  [[nodiscard]] Allocation& allocation() { return allocation_; }
  /// For each chosen test, the step that took it. Reason::needed if it came with another.
  [[nodiscard]] const std::vector<Reason>& reasons() const { return reasons_; }

 private:
  struct Round {
    bool took_any = false;
    bool took_all = true;
    double gap = 0;
    Weight bound = 0;
  };

  bool take(TestIndex test, Reason reason, Cost limit);
  [[nodiscard]] std::vector<TestIndex> that_fit(std::span<const TestIndex> tests);
  [[nodiscard]] Cost room_for(std::span<const TestIndex> tests) const;
  /// One call of the engine, on `remainder`, whose tests are `tests`.
  Round take_round(Problem remainder, std::span<const TestIndex> tests, Reason reason, int number);

  const Tariff& tariff_;
  Cost limit_;
  SearchOptions search_;
  Allocation allocation_;
  std::vector<Reason> reasons_;
};

/// Marks what some tests of a problem cover and reveal.
struct Reached {
  template <typename IsChosen>
  Reached(const Problem& problem, IsChosen is_chosen)
      : requirements(problem.weights.size()), faults(problem.fault_count) {
    for (TestIndex test = 0; test < problem.tests.size(); ++test) {
      if (!is_chosen(test)) continue;
      for (const auto requirement : problem.tests[test].covers) requirements[requirement] = 1;
      for (const auto fault : problem.tests[test].faults) faults[fault] = 1;
    }
  }

  /// The summed weight of the marked requirements among the first `count`.
  [[nodiscard]] Weight coverage(const Problem& problem, std::size_t count) const;
  [[nodiscard]] std::size_t fault_count() const;

  std::vector<char> requirements;
  std::vector<char> faults;
};

}  // namespace paretest
