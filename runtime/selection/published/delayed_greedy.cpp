// Three reductions are applied for as long as any applies: a test goes if another covers as much
// (here, for no more cost); a requirement goes if covering another implies it; and a test that
// alone covers a requirement is taken. Only then is one test taken greedily.

#include <algorithm>

#include "selection/published/bit_rows.h"
#include "selection/published/published.h"

namespace paretest {
namespace {

/// The tests or the requirements of a table: which are left, and what each has on the other side.
struct Side {
  Side(const Lists& lists, std::size_t width)
      : rows(bit_rows(lists, width)), left(all_bits(rows.size())) {}

  std::vector<Bits> rows;
  Bits left;
};

void intersect(Bits& bits, const Bits& other) {
  for (std::size_t word = 0; word < bits.size(); ++word) bits[word] &= other[word];
}

/// What `index` of `side` still has on the `other` side.
Bits remaining(const Side& side, const Side& other, std::uint32_t index) {
  Bits bits = side.rows[index];
  intersect(bits, other.left);
  return bits;
}

/// The rest of `side` that have all that `index` has.
std::vector<std::uint32_t> supersets(const Side& side, const Side& other, std::uint32_t index) {
  Bits bits = side.left;
  flip_bit(bits, index);
  for_each_bit(remaining(side, other, index),
               [&](std::uint32_t shared) { intersect(bits, other.rows[shared]); });
  return indexes_of(bits);
}

class DelayedGreedy {
 public:
  explicit DelayedGreedy(const Model& model)
      : model_(model),
        tests_(model.elements_of, model.element_count()),
        requirements_(model.tests_of, model.test_count()) {}

  std::vector<TestIndex> run() {
    while (count_bits(requirements_.left) != 0) {
      const bool dropped_tests = drop_implied_tests();
      const bool dropped_requirements = drop_implied_requirements();
      if (!take_owners() && !dropped_tests && !dropped_requirements) take_greedily();
    }
    return order_;
  }

 private:
  /// From the last, so that the first of equal tests stays.
  bool drop_implied_tests() {
    bool dropped = false;
    for (TestIndex test = model_.test_count(); test-- > 0;) {
      if (!has_bit(tests_.left, test)) continue;
      const auto is_no_dearer = [&](TestIndex other) {
        return model_.costs[other] <= model_.costs[test];
      };
      if (std::ranges::none_of(supersets(tests_, requirements_, test), is_no_dearer)) continue;
      flip_bit(tests_.left, test);
      dropped = true;
    }
    return dropped;
  }

  bool drop_implied_requirements() {
    bool dropped = false;
    for (const ElementIndex requirement : indexes_of(requirements_.left)) {
      if (!has_bit(requirements_.left, requirement)) continue;
      for (const ElementIndex implied : supersets(requirements_, tests_, requirement)) {
        flip_bit(requirements_.left, implied);
        dropped = true;
      }
    }
    return dropped;
  }

  bool take_owners() {
    const std::size_t before = order_.size();
    for (const ElementIndex requirement : indexes_of(requirements_.left)) {
      if (!has_bit(requirements_.left, requirement)) continue;
      const Bits owners = remaining(requirements_, tests_, requirement);
      if (count_bits(owners) == 1) take(indexes_of(owners).front());
    }
    return order_.size() != before;
  }

  void take_greedily() {
    take(std::ranges::max(indexes_of(tests_.left), {}, [&](TestIndex test) {
      return static_cast<double>(count_bits(remaining(tests_, requirements_, test))) /
             std::max(static_cast<double>(model_.costs[test]), 0x1p-200);
    }));
  }

  void take(TestIndex test) {
    order_.push_back(test);
    for_each_bit(remaining(tests_, requirements_, test),
                 [&](ElementIndex requirement) { flip_bit(requirements_.left, requirement); });
    flip_bit(tests_.left, test);
  }

  const Model& model_;
  Side tests_;
  Side requirements_;
  std::vector<TestIndex> order_;
};

}  // namespace

std::vector<TestIndex> delayed_greedy_order(const Problem& problem) {
  const Submodel merged = merge_elements(problem, {});
  std::vector<TestIndex> order = DelayedGreedy(merged.model).run();
  for (TestIndex& test : order) test = merged.origins[test];
  return order;
}

}  // namespace paretest
