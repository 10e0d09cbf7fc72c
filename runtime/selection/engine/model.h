#pragma once

// The form in which the engine searches a problem. Requirements and faults both become weighted
// *elements*, and a subset's *value* is the weight of the elements that it covers.

#include <span>
#include <vector>

#include "selection/bits.h"
#include "selection/effort.h"
#include "selection/problem.h"

namespace paretest {

using ElementIndex = std::uint32_t;

/// Lists of indexes, stored end to end.
struct Lists {
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> items;

  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t list) const {
    return {items.data() + starts[list], items.data() + starts[list + 1]};
  }
};

/// Every cost and weight is positive, no list is empty, and the tests are cheapest first.
struct Model {
  std::vector<Cost> costs;
  std::vector<Weight> weights;
  Lists elements_of;
  Lists tests_of;  ///< Ascending.
  Cost total_cost = 0;
  Weight total_value = 0;

  [[nodiscard]] std::uint32_t test_count() const { return costs.size(); }
  [[nodiscard]] std::uint32_t element_count() const { return weights.size(); }
  [[nodiscard]] std::size_t entry_count() const { return elements_of.items.size(); }
};

/// What is left of a parent problem or model once some tests are taken and others ruled out.
/// Elements with the same tests are merged, and a test goes if another covers as much for no more.
struct Submodel {
  Model model;
  std::vector<TestIndex> origins;  ///< Each test's index in the parent.
  std::vector<TestIndex> taken;    ///< The parent's tests that every subset has.
  Cost taken_cost = 0;
  Weight taken_value = 0;

  /// The parent's tests for a subset of `model`.
  [[nodiscard]] std::vector<TestIndex> lift(std::span<const std::uint64_t> tests) const;
};

/// Holds coverage and faults in one value, faults in the high bits, so that both add up at once.
class Packing {
 public:
  /// Throws UserError if the two do not fit in one number.
  Packing(const Problem& problem, bool with_faults);
  /// For values that are all coverage.
  Packing() = default;

  [[nodiscard]] Weight pack(Weight coverage, Weight faults) const {
    return coverage + (faults << shift_);
  }
  [[nodiscard]] Weight coverage(Weight value) const { return value & ((Weight{1} << shift_) - 1); }
  [[nodiscard]] Weight faults(Weight value) const { return value >> shift_; }
  [[nodiscard]] bool has_faults() const { return shift_ != value_bits; }

 private:
  static constexpr int value_bits = 62;
  int shift_ = value_bits;
};

enum class Choice : std::uint8_t { open, in, out };

/// The model of `problem`, with packed values. Tests that cost nothing are taken.
[[nodiscard]] Submodel reduce(const Problem& problem, const Packing& packing, Cost max_cost,
                              Effort& effort);

/// A model of every test that covers anything, in the problem's order and whatever its cost. Only
/// its elements are merged. It is for evaluating subsets, not for the engine's searches.
[[nodiscard]] Submodel merge_elements(const Problem& problem, const Packing& packing);

/// The model of the tests that `choices` leaves open.
[[nodiscard]] Submodel narrow(const Model& model, std::span<const Choice> choices, Effort& effort);

/// The model in which a unit of coverage is worth `per_coverage`, and a fault `per_fault`.
[[nodiscard]] Submodel revalue(const Model& model, const Packing& packing, Weight per_coverage,
                               Weight per_fault, Effort& effort);

/// The greatest number that divides them all, and so every sum of them. At least 1.
[[nodiscard]] std::int64_t common_step(std::span<const std::int64_t> numbers);

}  // namespace paretest
