// Three reductions are applied for as long as any applies: a test goes if another covers as much
// (here, for no more cost); a requirement goes if covering another implies it; and a test that
// alone covers a requirement is taken. Only then is one test taken greedily.

#include <algorithm>
#include <utility>

#include "selection/published/bit_rows.h"
#include "selection/published/published.h"

namespace paretest {
namespace {

/// The tests or the requirements of a table: which are left, and what each has on the other side.
struct Side {
  Side(const Lists& all, std::size_t width)
      : lists(all), rows(bit_rows(all, width)), left(all_bits(rows.size())), shrunk(left) {
    for (std::size_t index = 0; index < rows.size(); ++index) sizes.push_back(all[index].size());
  }

  /// The others that are left and have all that `index` still has.
  [[nodiscard]] std::vector<std::uint32_t> supersets(std::uint32_t index, const Side& other) const {
    Bits bits = left;
    flip_bit(bits, index);
    for (const std::uint32_t shared : lists[index]) {
      if (!has_bit(other.left, shared)) continue;
      std::uint64_t any = 0;
      for (std::size_t at = 0; at < bits.size(); ++at) any |= bits[at] &= other.rows[shared][at];
      if (any == 0) break;
    }
    return indexes_of(bits);
  }

  void remove(std::uint32_t index, Side& other) {
    flip_bit(left, index);
    for (const std::uint32_t partner : lists[index]) {
      --other.sizes[partner];
      if (!has_bit(other.shrunk, partner)) flip_bit(other.shrunk, partner);
    }
  }

  /// Those that have lost a partner since the last call. No reduction newly applies to the rest.
  [[nodiscard]] std::vector<std::uint32_t> take_shrunk() {
    return indexes_of(std::exchange(shrunk, Bits(left.size())));
  }

  const Lists& lists;
  std::vector<Bits> rows;
  Bits left;
  Bits shrunk;
  std::vector<std::uint32_t> sizes;  ///< How many partners each has left.
};

class DelayedGreedy {
 public:
  explicit DelayedGreedy(const Model& model)
      : model_(model),
        tests_(model.elements_of, model.element_count()),
        requirements_(model.tests_of, model.test_count()) {}

  std::vector<TestIndex> run() {
    while (count_bits(requirements_.left) != 0) {
      drop_implied_tests();
      const std::vector<ElementIndex> shrunk = requirements_.take_shrunk();
      drop_implied_requirements(shrunk);
      take_owners(shrunk);
      if (shrunk.empty()) take_greedily();
    }
    return order_;
  }

 private:
  /// From the last, so that the first of equal tests stays.
  void drop_implied_tests() {
    std::vector<TestIndex> shrunk = tests_.take_shrunk();
    std::ranges::reverse(shrunk);
    for (const TestIndex test : shrunk) {
      const auto is_no_dearer = [&](TestIndex other) {
        return model_.costs[other] <= model_.costs[test];
      };
      if (has_bit(tests_.left, test) &&
          std::ranges::any_of(tests_.supersets(test, requirements_), is_no_dearer)) {
        tests_.remove(test, requirements_);
      }
    }
  }

  void drop_implied_requirements(const std::vector<ElementIndex>& shrunk) {
    for (const ElementIndex requirement : shrunk) {
      if (!has_bit(requirements_.left, requirement)) continue;
      for (const ElementIndex implied : requirements_.supersets(requirement, tests_)) {
        requirements_.remove(implied, tests_);
      }
    }
  }

  void take_owners(const std::vector<ElementIndex>& shrunk) {
    for (const ElementIndex requirement : shrunk) {
      if (!has_bit(requirements_.left, requirement) || requirements_.sizes[requirement] != 1)
        continue;
      take(*std::ranges::find_if(model_.tests_of[requirement],
                                 [&](TestIndex test) { return has_bit(tests_.left, test); }));
    }
  }

  void take_greedily() {
    take(std::ranges::max(indexes_of(tests_.left), {}, [&](TestIndex test) {
      return tests_.sizes[test] / std::max(static_cast<double>(model_.costs[test]), 0x1p-200);
    }));
  }

  void take(TestIndex test) {
    order_.push_back(test);
    for (const ElementIndex requirement : model_.elements_of[test]) {
      if (has_bit(requirements_.left, requirement)) requirements_.remove(requirement, tests_);
    }
    tests_.remove(test, requirements_);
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
