#pragma once

#include <array>
#include <deque>
#include <vector>

#include "selection/engine/cover.h"
#include "selection/engine/simplex.h"

namespace paretest {

/// Depth-first branch and bound over the linear relaxation, for one need or many at once.
///
/// A node's bound is a straight line over budgets, so it can rule out a whole run of a front's
/// gaps together. Tests whose profit or loss exceeds the slack are fixed, and once most are, the
/// search goes on in a reduced model of the rest, where pivots cost far less.
class BranchAndBound {
 public:
  BranchAndBound(const Model& model, Goal& goal, Effort& effort);

  /// Solves the relaxation for `need`, and offers the goal subsets near its solution.
  DualBound relax(Need need);

  /// Offers the goal every subset in `range` that meets one of its needs, as they then stand.
  /// False if the effort ran out first.
  bool search(CostRange range);

 private:
  /// How much fixing a test out and in has raised the relaxation's cost, per unit of its share.
  struct PseudoCost {
    std::array<double, 2> sums{};
    std::array<double, 2> counts{};
  };

  struct Branch {
    TestIndex test = 0;
    double share = 0;
  };

  struct Node {
    CostRange range;
    std::size_t depth = 0;
    DualBound bound;
    Need aim;          ///< The need for which the relaxation was last solved.
    double cost = 0;   ///< The relaxation's, for `aim`.
    double slack = 0;  ///< The most over the needs.
  };

  bool explore(Node node, const Branch* branch, Choice choice);
  bool solve(Node& node);
  bool refresh_needs(Node& node);
  void round(Need need);
  void offer_whole_tests();
  [[nodiscard]] std::size_t fix_tests(const Node& node);
  bool search_narrowed(const Node& node);
  bool split_range(const Node& node);
  bool branch_on_test(const Node& node);
  [[nodiscard]] Branch choose_branch(const Node& node);
  void learn(const Branch& branch, Choice choice, double rise);
  const Simplex::State& save(std::size_t depth);

  const Model& model_;
  Goal& goal_;
  Effort& effort_;
  Simplex simplex_;
  Cover cover_;
  bool started_ = false;
  std::size_t node_count_ = 0;
  std::vector<PseudoCost> pseudo_costs_;
  std::deque<Simplex::State> saved_;  ///< One for each depth.
  Simplex::State root_;
  std::vector<Need> needs_;
  std::size_t loosest_ = 0;  ///< The need with the most slack.
  Bits rounded_;
};

}  // namespace paretest
