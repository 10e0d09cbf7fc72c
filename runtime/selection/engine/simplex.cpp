#include "selection/engine/simplex.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace paretest {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double share_tolerance = 1e-9;
constexpr double drift_tolerance = 1e-6;
constexpr double pivot_tolerance = 1e-9;

/// A binary search without branches, whose outcomes a processor cannot guess.
bool lists(std::span<const TestIndex> tests, TestIndex test) {
  const TestIndex* first = tests.data();
  for (std::size_t size = tests.size(); size > 1; size -= size / 2) {
    first += first[size / 2] <= test ? size / 2 : 0;
  }
  return *first == test;
}

/// A bit for each of up to 64 products that is above `floor`.
PARETEST_VECTORISED
std::uint64_t products_above(const double* left, const double* right, std::size_t size,
                             double floor) {
  std::uint64_t bits = 0;
  for (std::uint64_t at = 0; at < size; ++at) {
    bits |= static_cast<std::uint64_t>(left[at] * right[at] > floor) << at;
  }
  return bits;
}

/// Calls `visit(index)` wherever `left[index] * right[index]` is above `floor`, which it may raise.
template <typename Visit>
void for_each_product_above(std::span<const double> left, std::span<const double> right,
                            const double& floor, Visit visit) {
  for (std::size_t first = 0; first < left.size(); first += 64) {
    const std::size_t size = std::min<std::size_t>(left.size() - first, 64);
    for_each_bit(products_above(&left[first], &right[first], size, floor), first / 64,
                 [&](std::size_t at) {
                   if (left[at] * right[at] > floor) visit(at);
                 });
  }
}

}  // namespace

Simplex::Simplex(const Model& model, Effort& effort)
    : model_(model), effort_(effort), budget_row_(model.element_count()) {
  const std::size_t tests = model.test_count();
  if (tests != 0) cost_scale_ = 1 / static_cast<double>(model.costs[tests / 2]);
  scaled_costs_.reserve(tests);
  for (const Cost cost : model.costs) scaled_costs_.push_back(cost * cost_scale_);
  state_.choices.assign(tests, Choice::open);
  state_.shares.assign(tests, 0);
  state_.moves.assign(tests, 1);
  state_.profits.assign(tests, 0);
  state_.prices.assign(budget_row_ + 1, 0);
  state_.sides.assign(budget_row_ + 1, 1);
  state_.shortfalls.assign(budget_row_ + 1, 1);
  state_.shortfalls[budget_row_] = 0;
}

void Simplex::start_near(const Bits& tests) {
  std::vector<std::uint32_t> counts(model_.element_count());
  for_each_bit(tests, [&](TestIndex test) {
    for (const ElementIndex element : model_.elements_of[test]) ++counts[element];
  });
  for (ElementIndex element = 0; element < counts.size(); ++element) {
    const bool unmet = counts[element] == 0 || model_.tests_of[element].size() == 1;
    state_.prices[element] = unmet ? price_limit(element) : 0;
    loosen(element);
  }
  drop_basis();
}

void Simplex::restore(const State& state) {
  state_ = state;
  const std::size_t size = state.inverse.size();
  effort_.spend((model_.test_count() + budget_row_) / 2 + size * size / 4 + 100);
}

void Simplex::fix(TestIndex test, Choice choice) {
  const bool basic = state_.moves[test] == 0;
  state_.choices[test] = choice;
  state_.moves[test] = 0;
  if (!basic) set_share(test, choice == Choice::in ? 1 : 0);
}

double Simplex::solve(Need need, std::size_t max_pivots) {
  for (std::size_t pivots = 0;; ++pivots) {
    const double budget = budget_for(need);
    const double cost = budget / cost_scale_;
    if (!find_shares(budget)) {
      drop_basis();
      if (pivots < max_pivots) continue;
    }
    if (pivots >= max_pivots || effort_.exhausted()) return cost;
    if (cost > static_cast<double>(need.budget) * (1 + 1e-7) + 1e-3) return cost;
    const std::optional<Violation> violation = worst_violation();
    if (!violation) return cost;
    find_direction(*violation);
    const Stop stop = ratio_test(*violation);
    if (stop.kind == Stop::Kind::none) return cost;
    move_prices(*violation, stop.length, budget);
    exchange(*violation, stop);
  }
}

DualBound Simplex::certify() {
  std::vector<double>& revenues = profit_rates_;
  revenues.assign(model_.test_count(), 0);
  double price_sum = 0;
  for (std::size_t row = 0; row < budget_row_; ++row) {
    if (state_.prices[row] == 0) continue;
    price_sum += state_.prices[row];
    add_row(row, state_.prices[row], revenues);
  }
  const double cost_price = state_.prices[budget_row_] * cost_scale_;
  state_.loss = price_sum;
  for (TestIndex test = 0; test < model_.test_count(); ++test) {
    state_.profits[test] = revenues[test] - cost_price * static_cast<double>(model_.costs[test]);
    state_.loss -= state_.shares[test] * state_.profits[test];
  }
  effort_.spend(4 * model_.test_count() + budget_row_);
  return {model_, state_.choices, revenues, price_sum, cost_price};
}

double Simplex::price_limit(std::size_t row) const {
  return row == budget_row_ ? infinity : static_cast<double>(model_.weights[row]);
}

/// The scaled budget at which the dual objective is the loss that `need` allows. Following it
/// from pivot to pivot minimises cost for a value, and stays informative at full coverage, where
/// maximising value for a cost would leave every price at 0.
double Simplex::budget_for(Need need) const {
  const double excess = state_.loss - static_cast<double>(model_.total_value - need.value);
  const double price = state_.prices[budget_row_];
  if (excess <= 0) return 0;
  return price > 0 ? excess / price : infinity;
}

void Simplex::set_share(TestIndex test, double share) {
  const double change = share - state_.shares[test];
  if (change == 0) return;
  state_.shares[test] = share;
  state_.loss -= change * state_.profits[test];
  for (const ElementIndex element : model_.elements_of[test]) state_.shortfalls[element] -= change;
  state_.shortfalls[budget_row_] += change * scaled_costs_[test];
  effort_.spend(model_.elements_of[test].size() / 2 + 10);
}

/// Puts a test outside the basis at the bound that its choice or else its profit asks for.
void Simplex::settle(TestIndex test) {
  const bool open = state_.choices[test] == Choice::open;
  const bool taken = open ? state_.profits[test] > 0 : state_.choices[test] == Choice::in;
  set_share(test, taken ? 1 : 0);
  state_.moves[test] = !open ? 0 : taken ? -1 : 1;
}

/// Adds `factor` times a row to `sums`, which has an entry for each test.
void Simplex::add_row(std::size_t row, double factor, std::vector<double>& sums) {
  if (row == budget_row_) {
    add_multiple(sums, -factor, scaled_costs_);
    effort_.spend(sums.size() / 4);
  } else {
    for (const TestIndex test : model_.tests_of[row]) sums[test] += factor;
    effort_.spend(model_.tests_of[row].size() / 2 + 5);
  }
}

/// Solves the tight rows for the basic tests. False if the inverse is no longer accurate.
bool Simplex::find_shares(double budget) {
  const std::size_t size = state_.inverse.size();
  shortfalls_ = state_.shortfalls;
  shortfalls_[budget_row_] -=
      std::min(budget, static_cast<double>(model_.total_cost) * cost_scale_);
  const double budget_size = 1 + std::abs(shortfalls_[budget_row_]);
  gathered_.resize(size);
  for (std::size_t at = 0; at < size; ++at) gathered_[at] = shortfalls_[state_.tight_rows[at]];
  state_.inverse.times(gathered_, basic_shares_);
  for (std::size_t at = 0; at < size; ++at) {
    const TestIndex test = state_.basic_tests[at];
    const double share = basic_shares_[at];
    if (std::abs(share) < 1e-13) continue;
    for (const ElementIndex element : model_.elements_of[test]) shortfalls_[element] -= share;
    shortfalls_[budget_row_] += share * scaled_costs_[test];
    effort_.spend(model_.elements_of[test].size() / 2 + 5);
  }
  effort_.spend(size * size / 2 + 20 * size + budget_row_ / 2 + model_.test_count() + 400);
  return std::ranges::all_of(state_.tight_rows, [&](std::size_t row) {
    return std::abs(shortfalls_[row]) < drift_tolerance * (row == budget_row_ ? budget_size : 1);
  });
}

std::optional<Simplex::Violation> Simplex::worst_violation() {
  if (state_.sides[budget_row_] * shortfalls_[budget_row_] > share_tolerance) {
    return Violation{true, budget_row_, 1, shortfalls_[budget_row_]};
  }
  std::optional<Violation> worst;
  double worst_score = 1e-15;
  for (std::size_t at = 0; at < state_.basic_tests.size(); ++at) {
    const Choice choice = state_.choices[state_.basic_tests[at]];
    const double below = (choice == Choice::in ? 1 : 0) - basic_shares_[at];
    const double above = basic_shares_[at] - (choice == Choice::out ? 0 : 1);
    const double amount = std::max(below, above);
    if (amount <= share_tolerance) continue;
    const auto line = state_.inverse.line(at);
    const double score = amount / std::sqrt(dot(line, line));
    if (worst && score <= worst_score) continue;
    worst_score = score;
    worst = Violation{false, at, below > above ? -1.0 : 1.0, amount};
  }
  if (worst) return worst;
  for_each_product_above(state_.sides, shortfalls_, worst_score, [&](std::size_t row) {
    if (std::abs(shortfalls_[row]) <= share_tolerance) return;
    worst_score = state_.sides[row] * shortfalls_[row];
    worst = Violation{true, row, state_.sides[row] > 0 ? 1.0 : -1.0, std::abs(shortfalls_[row])};
  });
  return worst;
}

/// Finds how prices and profits change as the violated row's price, or the violated test's profit,
/// moves by one while the other basic tests keep a profit of 0.
void Simplex::find_direction(const Violation& violation) {
  const std::size_t size = state_.inverse.size();
  profit_rates_.assign(model_.test_count(), 0);
  if (violation.is_row) {
    for (std::size_t at = 0; at < size; ++at) {
      const TestIndex test = state_.basic_tests[at];
      gathered_[at] = violation.index == budget_row_
                          ? -scaled_costs_[test]
                          : lists(model_.elements_of[test], violation.index);
    }
    state_.inverse.row_times(gathered_, across_);
    add_row(violation.index, violation.direction, profit_rates_);
  } else {
    const auto line = state_.inverse.line(violation.index);
    across_.assign(line.begin(), line.end());
  }
  const double factor = violation.is_row ? -violation.direction : violation.direction;
  price_rates_.resize(size);
  for (std::size_t at = 0; at < size; ++at) {
    price_rates_[at] = std::abs(across_[at]) < 1e-13 ? 0 : factor * across_[at];
    if (price_rates_[at] != 0) add_row(state_.tight_rows[at], price_rates_[at], profit_rates_);
  }
}

Simplex::Stop Simplex::nearest_price_limit(const Violation& violation) const {
  Stop stop{.length = infinity};
  if (violation.is_row && violation.index != budget_row_) {
    stop = {Stop::Kind::own_bound, 0, price_limit(violation.index)};
  }
  double largest_rate = 0;
  for (std::size_t at = 0; at < price_rates_.size(); ++at) {
    const double rate = std::abs(price_rates_[at]);
    if (rate < pivot_tolerance) continue;
    const std::size_t row = state_.tight_rows[at];
    const double price = state_.prices[row];
    const double length = (price_rates_[at] > 0 ? price_limit(row) - price : price) / rate;
    if (length < stop.length || (length == stop.length && length == 0 && rate > largest_rate)) {
      stop = {Stop::Kind::tight_row, at, length};
      largest_rate = rate;
    }
  }
  return stop;
}

/// Moves as far as the dual objective rises. A test whose profit changes sign on the way just goes
/// to its other bound, which saves a pivot.
Simplex::Stop Simplex::ratio_test(const Violation& violation) {
  Stop stop = nearest_price_limit(violation);
  breakpoints_.clear();
  for_each_product_above(state_.moves, profit_rates_, pivot_tolerance, [&](TestIndex test) {
    const double rate = std::abs(profit_rates_[test]);
    const double room = std::max(-state_.moves[test] * state_.profits[test], 0.0);
    if (room >= stop.length * rate) return;
    breakpoints_.push_back({room / rate, rate, test});
    if (rate >= violation.amount) stop = {Stop::Kind::test, test, room / rate};
  });
  effort_.spend(10 * breakpoints_.size());
  const auto later = [](const Breakpoint& left, const Breakpoint& right) {
    return std::tie(left.length, right.rate, left.test) >
           std::tie(right.length, left.rate, right.test);
  };
  std::erase_if(breakpoints_, [&](const Breakpoint& point) { return point.length > stop.length; });
  std::ranges::make_heap(breakpoints_, later);
  double slope = violation.amount;
  passed_.clear();
  while (!breakpoints_.empty()) {
    std::ranges::pop_heap(breakpoints_, later);
    const Breakpoint point = breakpoints_.back();
    breakpoints_.pop_back();
    if (slope - point.rate < share_tolerance) return {Stop::Kind::test, point.test, point.length};
    slope -= point.rate;
    passed_.push_back(point.test);
  }
  return stop;
}

void Simplex::move_prices(const Violation& violation, double length, double budget) {
  const double old_budget_price = state_.prices[budget_row_];
  const auto move = [&](std::size_t row, double rate) {
    state_.prices[row] = std::clamp(state_.prices[row] + length * rate, 0.0, price_limit(row));
  };
  if (violation.is_row) move(violation.index, violation.direction);
  for (std::size_t at = 0; at < price_rates_.size(); ++at) {
    move(state_.tight_rows[at], price_rates_[at]);
  }
  add_multiple(state_.profits, length, profit_rates_);
  state_.loss +=
      length * violation.amount + (state_.prices[budget_row_] - old_budget_price) * budget;
  if (!violation.is_row) {
    // The amount allowed for the share that the test is about to be given.
    const TestIndex test = state_.basic_tests[violation.index];
    const Choice choice = state_.choices[test];
    const bool taken = choice == Choice::open ? violation.direction > 0 : choice == Choice::in;
    const double loss = state_.loss;
    set_share(test, taken ? 1 : 0);
    state_.loss = loss;
    state_.moves[test] = choice != Choice::open ? 0 : taken ? -1 : 1;
  }
  for (const TestIndex test : passed_) {
    set_share(test, 1 - state_.shares[test]);
    state_.moves[test] = -state_.moves[test];
  }
}

void Simplex::exchange(const Violation& violation, const Stop& stop) {
  auto& tests = state_.basic_tests;
  auto& rows = state_.tight_rows;
  if (stop.kind == Stop::Kind::own_bound) return loosen(violation.index);
  if (stop.kind == Stop::Kind::tight_row) {
    loosen(rows[stop.index]);
    if (violation.is_row) {
      state_.inverse.replace_row(stop.index, across_);
      rows[stop.index] = violation.index;
    } else {
      state_.inverse.remove(stop.index, violation.index);
      rows[stop.index] = rows.back();
      rows.pop_back();
      tests[violation.index] = tests.back();
      tests.pop_back();
    }
  } else {
    const TestIndex test = stop.index;
    set_share(test, 0);
    state_.moves[test] = 0;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      gathered_[at] =
          rows[at] == budget_row_ ? -scaled_costs_[test] : lists(model_.tests_of[rows[at]], test);
    }
    state_.inverse.times(gathered_, down_);
    if (violation.is_row) {
      state_.inverse.grow(across_, down_, violation.direction * profit_rates_[test]);
      rows.push_back(violation.index);
      tests.push_back(test);
    } else {
      state_.inverse.replace_column(violation.index, down_);
      tests[violation.index] = test;
    }
  }
  if (violation.is_row) state_.sides[violation.index] = 0;
}

/// Makes a row met or unmet, whichever its price is nearer to.
void Simplex::loosen(std::size_t row) {
  const bool unmet = state_.prices[row] > price_limit(row) / 2;
  state_.prices[row] = unmet ? price_limit(row) : 0;
  // Repairing heavy and rare elements first halves the number of pivots.
  const double urgency =
      row == budget_row_ ? 1 : std::sqrt(price_limit(row) / model_.tests_of[row].size());
  state_.sides[row] = unmet ? -urgency : urgency;
}

/// Starts again from the empty basis, which is cheaper than it sounds: most rows keep their side.
void Simplex::drop_basis() {
  for (const std::size_t row : state_.tight_rows) loosen(row);
  state_.tight_rows.clear();
  state_.basic_tests.clear();
  state_.inverse.clear();
  basic_shares_.clear();
  certify();
  for (TestIndex test = 0; test < model_.test_count(); ++test) settle(test);
}

}  // namespace paretest
