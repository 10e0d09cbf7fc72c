// The search for one best subset. Branch and bound settles nearly every real suite. A model too
// large for it gets approximate prices, which give a bound and a start for annealing.

#include <algorithm>
#include <cmath>

#include "selection/engine/anneal.h"
#include "selection/engine/branch_and_bound.h"
#include "selection/engine/enumerate.h"
#include "selection/engine/price_search.h"

namespace paretest {
namespace {

/// Seeks scores near the bound first. Those searches are short, as most tests can be fixed, and
/// each one that fails lowers the bound.
void close_gap(BranchAndBound& tree, Incumbent& incumbent, Effort& effort) {
  Incumbent::Score stride =
      std::max<Incumbent::Score>((incumbent.bound() - incumbent.score()) / 8, 1);
  while (!incumbent.proved() && !effort.exhausted()) {
    const Incumbent::Score aspiration =
        std::max(incumbent.bound() - stride + 1, incumbent.score() + 1);
    incumbent.aspire_to(aspiration);
    if (tree.search({})) incumbent.tighten(aspiration - 1);
    stride = std::min(stride + stride / 3 + 1, incumbent.bound() - incumbent.score());
  }
  incumbent.aspire_to(-max_total_cost);
}

/// False if the relaxation could not be solved with a third of the effort.
bool start_tree(BranchAndBound& tree, Incumbent& incumbent, Effort& effort) {
  const Effort::Cap cap(effort, effort.left() / 3);
  incumbent.tighten(tree.relax(incumbent.need()));
  if (!incumbent.proved() && incumbent.kind() == Incumbent::Kind::most_value) {
    incumbent.tighten(tree.relax(incumbent.need_for(incumbent.bound())));
  }
  if (effort.exhausted()) return false;
  const Effort::Cap first_dive(effort, effort.left() / 4);
  if (!incumbent.proved() && tree.search({})) incumbent.tighten(incumbent.score());
  return true;
}

void enumerate_if_small(const Model& model, Incumbent& incumbent, Effort& effort) {
  if (incumbent.proved() || model.test_count() > small_model_tests) return;
  const Effort::Cap cap(effort, effort.left() / 2);
  if (enumerate(model, incumbent, effort)) incumbent.tighten(incumbent.score());
}

/// A guess at what a unit of cost is worth at the margin of `cover`.
double marginal_rate(const Model& model, const Cover& cover, const Incumbent& incumbent) {
  double least = std::numeric_limits<double>::max();
  if (incumbent.kind() == Incumbent::Kind::least_cost &&
      incumbent.need().value == model.total_value) {
    for (ElementIndex element = 0; element < model.element_count(); ++element) {
      const Cost cheapest = model.costs[model.tests_of[element].front()];
      least = std::min(least, static_cast<double>(model.weights[element]) / cheapest);
    }
    return least;
  }
  std::vector<double> rates;
  for_each_bit(cover.tests(), [&](TestIndex test) {
    rates.push_back(static_cast<double>(cover.worth(test)) / model.costs[test]);
  });
  if (rates.empty()) return static_cast<double>(model.total_value) / model.total_cost;
  const auto low = rates.begin() + rates.size() / 20;
  std::ranges::nth_element(rates, low);
  return *low;
}

/// Takes the tests in order of their shares, as long as they add enough.
void round_shares(const Model& model, const Relaxation& relaxation, Cover& cover) {
  std::vector<TestIndex> tests;
  for (TestIndex test = 0; test < model.test_count(); ++test) {
    if (relaxation.shares[test] > 0) tests.push_back(test);
  }
  std::ranges::stable_sort(tests, std::greater{},
                           [&](TestIndex test) { return relaxation.shares[test]; });
  Bits most(cover.tests().size());
  for (const TestIndex test : tests) {
    if (relaxation.shares[test] > 0.5) flip_bit(most, test);
  }
  cover.become(most);
  for (const TestIndex test : tests) {
    const double charge = relaxation.cost_price * static_cast<double>(model.costs[test]);
    if (!cover.has(test) && static_cast<double>(cover.worth(test)) > charge) cover.flip(test);
  }
}

void approximate(const Model& model, Cover& cover, Incumbent& incumbent, Random& random,
                 Effort& effort) {
  Relaxation relaxation;
  {
    const Effort::Cap cap(effort, effort.left() / 3 * 2);
    relaxation = search_prices(model, incumbent, marginal_rate(model, cover, incumbent), effort);
  }
  if (incumbent.proved() || effort.exhausted() || relaxation.cost_price <= 0) return;
  round_shares(model, relaxation, cover);
  settle(cover, incumbent);
  cover.become(incumbent.tests());
  std::vector<TestIndex> candidates;
  for (TestIndex test = 0; test < model.test_count(); ++test) {
    const double charge = relaxation.cost_price * static_cast<double>(model.costs[test]);
    if (relaxation.profits[test] > -0.15 * charge || cover.has(test)) candidates.push_back(test);
  }
  // A hundredth of a percent is not worth seconds of annealing.
  if (incumbent.bound() - incumbent.score() <= std::abs(incumbent.score()) / 10'000) return;
  anneal(model, candidates, relaxation.cost_price, cover, incumbent, random, effort);
}

}  // namespace

void solve(const Model& model, Incumbent& incumbent, std::uint64_t seed, Effort& effort) {
  if (incumbent.proved()) return;
  Cover cover(model, effort);
  Random random(seed);
  settle(cover, incumbent);
  if (incumbent.proved()) return;
  if (suits_simplex(model, effort.left())) {
    BranchAndBound tree(model, incumbent, effort);
    if (start_tree(tree, incumbent, effort)) {
      enumerate_if_small(model, incumbent, effort);
      if (incumbent.proved()) return;
      {
        const Effort::Cap cap(effort, effort.left() / 5);
        approximate(model, cover, incumbent, random, effort);
      }
      return close_gap(tree, incumbent, effort);
    }
  }
  approximate(model, cover, incumbent, random, effort);
}

}  // namespace paretest
