#pragma once

#include <array>
#include <vector>

#include "selection/engine/archive.h"
#include "selection/engine/cover.h"

namespace paretest {

/// Pareto local search: offers the archive the neighbours of its own points, and of those that it
/// then keeps. Points are visited in order of value, so that few tests differ from one to the next.
class ParetoSearch {
 public:
  ParetoSearch(const Model& model, Archive& archive, Effort& effort);

  /// Adds or drops one test, at every fresh point, until none is left.
  void try_flips();

  /// Flips, and exchanges one test for another, until neither finds anything. Of a dense front it
  /// takes a sample for the exchanges, and flips spread what they find to the points between.
  void polish();

 private:
  /// By how much cost a test's flip misses the front, and that test.
  using Miss = std::pair<Cost, TestIndex>;

  bool move_to(Weight value);
  void flip_each();
  void try_swaps();
  void swap_overlapping();
  void swap_near_misses();
  void offer_swap(TestIndex dropped, TestIndex added, Weight overlap);

  const Model& model_;
  Archive& archive_;
  Effort& effort_;
  Cover cover_;
  std::vector<Weight> flipped_;  ///< The points that await their swaps.
  Bits neighbour_;
  std::vector<Weight> overlaps_;
  std::vector<TestIndex> overlapping_;
  std::array<std::vector<Miss>, 2> misses_;  ///< Of the tests that are out, and in.
};

}  // namespace paretest
