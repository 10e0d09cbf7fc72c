#include "report/tradeoff.h"

#include <algorithm>

#include "planning/recorded_problem.h"
#include "planning/settings.h"
#include "selection/front.h"
#include "selection/measures.h"

namespace paretest {
namespace {

constexpr double front_effort = 0.05;
constexpr double front_limit_s = 1;
// The slider cannot tell apart budgets that are closer than this.
constexpr double least_cost_ratio = 1.03;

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

std::vector<Subset> best_for_each_budget(std::vector<Subset> front, const Subset& whole) {
  std::vector<Subset> points;
  double best = 0;
  double step_cost = 0;
  for (Subset& point : front) {
    const double value = value_share(point, whole, whole.faults > 0);
    if (value <= best) continue;
    best = value;
    if (static_cast<double>(point.cost) < step_cost * least_cost_ratio) {
      points.pop_back();
    } else {
      step_cost = static_cast<double>(point.cost);
    }
    points.push_back(std::move(point));
  }
  return points;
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

  Front front = pareto_front(problem, {.effort = front_effort, .time_limit_s = front_limit_s});
  const bool with_faults = tradeoff.whole.faults > 0;
  tradeoff.points = best_for_each_budget(std::move(front.points), tradeoff.whole);
  tradeoff.elbow = elbow_of(tradeoff.points, with_faults).value_or(0);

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
