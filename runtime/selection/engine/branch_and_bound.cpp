#include "selection/engine/branch_and_bound.h"

#include <algorithm>
#include <cmath>

namespace paretest {
namespace {

constexpr double whole_tolerance = 1e-6;
/// Keeps the stack, and the saved states, within bounds.
constexpr std::size_t max_depth = 1000;
constexpr std::size_t nodes_per_rounding = 8;
constexpr std::size_t trial_pivots = 6;
/// A reduced model is built when no more than this share of the tests is open, unless it is tiny.
constexpr double narrowing_share = 0.6;
constexpr std::size_t smallest_narrowed = 20;

bool is_partial(double share) {
  return share > whole_tolerance && share < 1 - whole_tolerance;
}

}  // namespace

BranchAndBound::BranchAndBound(const Model& model, Goal& goal, Effort& effort)
    : model_(model),
      goal_(goal),
      effort_(effort),
      simplex_(model, effort),
      cover_(model, effort),
      pseudo_costs_(model.test_count()) {}

DualBound BranchAndBound::relax(Need need) {
  if (!started_) {
    cover_.reach(std::min(need.value, model_.total_value));
    cover_.offer_to(goal_);
    simplex_.start_near(cover_.tests());
    started_ = true;
  }
  simplex_.solve({max_total_cost, std::min(need.value, model_.total_value)},
                 20 * (model_.test_count() + model_.element_count()));
  round(need);
  return simplex_.certify();
}

bool BranchAndBound::search(CostRange range) {
  Node node{.range = range};
  if (!refresh_needs(node)) return true;
  node.bound = relax(needs_[needs_.size() / 2]);
  root_ = simplex_.state();
  const bool complete = explore(node, nullptr, Choice::open);
  simplex_.restore(root_);
  return complete;
}

bool BranchAndBound::explore(Node node, const Branch* branch, Choice choice) {
  if (effort_.exhausted() || node.depth > max_depth) return false;
  const Node parent = node;
  if (branch != nullptr) simplex_.fix(branch->test, choice);
  if (!refresh_needs(node)) return true;
  const bool alive = solve(node);
  if (branch != nullptr && node.aim.value == parent.aim.value) {
    learn(*branch, choice, std::min(node.cost, 2.0 * node.aim.budget) - parent.cost);
  }
  if (!alive) return true;

  if (++node_count_ % nodes_per_rounding == 0) round(node.aim);
  offer_whole_tests();
  if (!refresh_needs(node)) return true;
  ++node.depth;
  const auto is_aim = [&](Need need) {
    return need.value == node.aim.value && need.budget == node.aim.budget;
  };
  const bool aim_stands = std::ranges::any_of(needs_, is_aim);
  const std::size_t open_count = fix_tests(node);
  if (open_count == 0) {
    offer_whole_tests();
    return true;
  }
  if (model_.test_count() > smallest_narrowed &&
      open_count < narrowing_share * model_.test_count()) {
    return search_narrowed(node);
  }
  if (needs_.size() > 1 && node.slack > 2 * node.bound.slack(node.aim)) return split_range(node);
  return aim_stands ? branch_on_test(node) : explore(node, nullptr, Choice::open);
}

/// Solves the relaxation for the likeliest need. False if its bound rules out every need.
bool BranchAndBound::solve(Node& node) {
  const std::size_t max_pivots = 100 + model_.test_count() + model_.element_count();
  node.aim = needs_[loosest_];
  node.cost = simplex_.solve(node.aim, max_pivots);
  node.bound = simplex_.certify();
  return refresh_needs(node);
}

/// Lists the needs that the node's bound leaves possible, and narrows its range to them.
bool BranchAndBound::refresh_needs(Node& node) {
  if (node.range.low > node.range.high) return false;
  goal_.list_needs(node.range, needs_);
  effort_.spend(15 * needs_.size() + 30);
  std::size_t kept = 0;
  node.slack = -1;
  for (const Need need : needs_) {
    const double slack = need.value > model_.total_value ? -1 : node.bound.slack(need);
    if (slack < 0) {
      if (kept == 0) node.range.low = need.budget + 1;
      continue;
    }
    if (slack > node.slack) {
      node.slack = slack;
      loosest_ = kept;
    }
    needs_[kept++] = need;
  }
  needs_.resize(kept);
  if (kept != 0) node.range.high = needs_.back().budget;
  return kept != 0;
}

/// Rounds the relaxation's solution, and repairs it greedily for each side of `need`.
void BranchAndBound::round(Need need) {
  const Simplex::State& state = simplex_.state();
  rounded_.assign(words_for(model_.test_count()), 0);
  for (TestIndex test = 0; test < model_.test_count(); ++test) {
    if (state.shares[test] == 1) flip_bit(rounded_, test);
  }
  for (std::size_t at = 0; at < state.basic_tests.size(); ++at) {
    if (simplex_.basic_shares()[at] > 0.5) flip_bit(rounded_, state.basic_tests[at]);
  }
  cover_.become(rounded_);
  cover_.reach(need.value);
  cover_.offer_to(goal_);
  cover_.fit(need.budget);
  cover_.offer_to(goal_);
}

/// Offers the relaxation's solution if it is whole but for one test at most, both ways.
void BranchAndBound::offer_whole_tests() {
  const Simplex::State& state = simplex_.state();
  const auto shares = simplex_.basic_shares();
  rounded_.assign(words_for(model_.test_count()), 0);
  std::optional<TestIndex> partial;
  for (std::size_t at = 0; at < shares.size(); ++at) {
    const TestIndex test = state.basic_tests[at];
    const Choice choice = state.choices[test];
    if (choice == Choice::open && is_partial(shares[at])) {
      if (partial) return;
      partial = test;
    } else if (choice == Choice::open ? shares[at] > 0.5 : choice == Choice::in) {
      flip_bit(rounded_, test);
    }
  }
  for (TestIndex test = 0; test < model_.test_count(); ++test) {
    if (state.shares[test] == 1) flip_bit(rounded_, test);
  }
  cover_.become(rounded_);
  cover_.offer_to(goal_);
  if (!partial) return;
  cover_.flip(*partial);
  cover_.offer_to(goal_);
}

/// Fixes the tests that the bound or the budget decides. Returns how many stay open.
std::size_t BranchAndBound::fix_tests(const Node& node) {
  const Simplex::State& state = simplex_.state();
  const double slack = node.slack * (1 + 1e-9);
  Cost room = node.range.high;
  for (TestIndex test = 0; test < model_.test_count(); ++test) {
    if (state.choices[test] == Choice::open && std::abs(state.profits[test]) > slack) {
      simplex_.fix(test, state.profits[test] > 0 ? Choice::in : Choice::out);
    }
    if (state.choices[test] == Choice::in) room -= model_.costs[test];
  }
  std::size_t open_count = 0;
  for (TestIndex test = 0; test < model_.test_count(); ++test) {
    if (state.choices[test] != Choice::open) continue;
    if (model_.costs[test] > room) {
      simplex_.fix(test, Choice::out);
    } else {
      ++open_count;
    }
  }
  effort_.spend(4 * model_.test_count());
  return open_count;
}

bool BranchAndBound::search_narrowed(const Node& node) {
  const Submodel submodel = narrow(model_, simplex_.state().choices, effort_);
  NarrowedGoal goal(goal_, model_, submodel);
  BranchAndBound inner(submodel.model, goal, effort_);
  for (TestIndex test = 0; test < submodel.origins.size(); ++test) {
    inner.pseudo_costs_[test] = pseudo_costs_[submodel.origins[test]];
  }
  const bool complete = inner.search(goal.narrowed(node.range));
  for (TestIndex test = 0; test < submodel.origins.size(); ++test) {
    pseudo_costs_[submodel.origins[test]] = inner.pseudo_costs_[test];
  }
  return complete;
}

/// One line no longer suits all the needs, so each half of them gets its own.
bool BranchAndBound::split_range(const Node& node) {
  const Cost middle = needs_[(needs_.size() - 1) / 2].budget;
  const Simplex::State& state = save(node.depth);
  Node half = node;
  half.range = {node.range.low, middle};
  if (!explore(half, nullptr, Choice::open)) return false;
  simplex_.restore(state);
  half.range = {middle + 1, node.range.high};
  return explore(half, nullptr, Choice::open);
}

bool BranchAndBound::branch_on_test(const Node& node) {
  const Simplex::State& state = save(node.depth);
  const Branch branch = choose_branch(node);
  const bool in_first = branch.share > 0.1;
  if (!explore(node, &branch, in_first ? Choice::in : Choice::out)) return false;
  simplex_.restore(state);
  return explore(node, &branch, in_first ? Choice::out : Choice::in);
}

/// Picks the test whose two branches promise to raise the relaxation's cost the most. A test
/// without a pseudo-cost gets one from a few trial pivots.
BranchAndBound::Branch BranchAndBound::choose_branch(const Node& node) {
  const Simplex::State& state = saved_[node.depth];
  std::vector<Branch> candidates;
  for (std::size_t at = 0; at < state.basic_tests.size(); ++at) {
    const Branch branch{state.basic_tests[at], simplex_.basic_shares()[at]};
    if (state.choices[branch.test] == Choice::open && is_partial(branch.share)) {
      candidates.push_back(branch);
    }
  }
  if (candidates.empty()) {
    TestIndex test = model_.test_count() - 1;
    while (state.choices[test] != Choice::open) --test;
    return {test, state.shares[test]};
  }
  if (candidates.size() == 1) return candidates.front();
  Branch best = candidates.front();
  double best_score = -1;
  const double least_rise = 0.01 * std::abs(node.aim.budget - node.cost) + 1e-9;
  for (const Branch& branch : candidates) {
    const PseudoCost& rises = pseudo_costs_[branch.test];
    double score = 1;
    for (const Choice choice : {Choice::out, Choice::in}) {
      const bool in = choice == Choice::in;
      if (rises.counts[in] == 0 && !effort_.exhausted()) {
        simplex_.fix(branch.test, choice);
        const double cost = simplex_.solve(node.aim, trial_pivots);
        learn(branch, choice, std::min(cost, 2.0 * node.aim.budget) - node.cost);
        simplex_.restore(state);
      }
      const double rate = rises.sums[in] / std::max(rises.counts[in], 1e-9);
      score *= least_rise + rate * (in ? 1 - branch.share : branch.share);
    }
    if (score > best_score) {
      best_score = score;
      best = branch;
    }
  }
  return best;
}

void BranchAndBound::learn(const Branch& branch, Choice choice, double rise) {
  constexpr double memory = 0.9;
  if (!is_partial(branch.share)) return;
  const bool in = choice == Choice::in;
  PseudoCost& rises = pseudo_costs_[branch.test];
  const double distance = in ? 1 - branch.share : branch.share;
  rises.sums[in] = memory * rises.sums[in] + std::max(rise, 0.0) / std::max(distance, 0.05);
  rises.counts[in] = memory * rises.counts[in] + 1;
}

const Simplex::State& BranchAndBound::save(std::size_t depth) {
  if (saved_.size() <= depth) saved_.resize(depth + 1);
  effort_.spend(model_.test_count() + model_.element_count());
  return saved_[depth] = simplex_.state();
}

}  // namespace paretest
