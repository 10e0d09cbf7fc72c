#include "report/tradeoff.h"

#include <algorithm>
#include <cmath>

#include "planning/recorded_problem.h"
#include "planning/settings.h"
#include "selection/select.h"

namespace paretest {
namespace {

std::vector<Contribution> contributions(const Suite& suite, const Requirements& requirements) {
  std::vector<std::uint32_t> reachers(requirements.groups.size());
  std::vector<std::uint32_t> revealers(suite.fault_count);
  for (TestIndex test = 0; test < suite.tests.size(); ++test) {
    for (const auto group : requirements.covers[test]) ++reachers[group];
    for (const auto fault : suite.tests[test].faults) ++revealers[fault];
  }
  std::vector<Contribution> all;
  for (TestIndex index = 0; index < suite.tests.size(); ++index) {
    const Test& test = suite.tests[index];
    Contribution& one = all.emplace_back(Contribution{test.name, test.counted()});
    for (const auto group : requirements.covers[index]) {
      one.lines += requirements.groups[group].size();
      if (reachers[group] == 1) one.own_lines += requirements.groups[group].size();
    }
    for (const auto fault : test.faults) one.own_faults += revealers[fault] == 1 ? 1 : 0;
  }
  return all;
}

/// As `select` weighs a subset: its shares of the coverage and of the faults count equally.
double value_of(const Subset& subset, const Subset& whole) {
  return static_cast<double>(subset.coverage) / std::max<Weight>(1, whole.coverage) +
         static_cast<double>(subset.faults) / std::max(1U, whole.faults);
}

std::optional<double> share_of(const Budget& budget, const Suite& suite) {
  double whole = 0;
  if (budget.kind == BudgetKind::percent) whole = 100;
  if (budget.kind == BudgetKind::time) {
    for (const Run& run : suite.runs) whole = run.full_us > 0 ? run.full_us : whole;
  }
  if (budget.kind == BudgetKind::instructions) {
    for (const Test& test : suite.tests) whole += static_cast<double>(test.instructions);
  }
  if (whole == 0) return std::nullopt;
  return std::min(1.0, budget.amount / whole);
}

}  // namespace

Tradeoff find_tradeoff(const Suite& suite, const Requirements& requirements,
                       const std::string& budget) {
  Tradeoff tradeoff{contributions(suite, requirements)};
  Problem problem = grouped_problem(suite, requirements);
  for (TestIndex test = 0; test < suite.tests.size(); ++test) {
    problem.tests[test].cost = std::max<Cost>(1, suite.own_time_us(suite.tests[test]));
  }
  tradeoff.whole = whole_suite(problem);
  tradeoff.whole.tests.clear();

  double best = 0;
  for (int step = -40; step <= 0; ++step) {
    const auto limit = static_cast<Cost>(tradeoff.whole.cost * std::pow(10, step / 10.0));
    Subset subset = select_subset(problem, limit, {.effort = 0.01}).subset;
    if (value_of(subset, tradeoff.whole) <= best) continue;
    best = value_of(subset, tradeoff.whole);
    tradeoff.points.push_back(std::move(subset));
  }
  const auto gain = [&](const Subset& point) {
    return value_of(point, tradeoff.whole) / best -
           static_cast<double>(point.cost) / tradeoff.points.back().cost;
  };
  tradeoff.elbow = std::ranges::max_element(tradeoff.points, {}, gain) - tradeoff.points.begin();

  Budget current = parse_budget(budget);
  for (auto run = suite.runs.rbegin(); run != suite.runs.rend() && budget.empty(); ++run) {
    current = parse_budget(run->budget);
    if (current.kind != BudgetKind::all) break;
  }
  tradeoff.budget = current.text;
  tradeoff.budget_share = share_of(current, suite);
  return tradeoff;
}

}  // namespace paretest
