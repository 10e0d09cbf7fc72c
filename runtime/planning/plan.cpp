#include "planning/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "planning/dealing.h"
#include "planning/donors.h"
#include "planning/priority.h"
#include "planning/recorded_problem.h"
#include "planning/spender.h"
#include "planning/timing.h"
#include "selection/order.h"
#include "support/user_error.h"

namespace paretest {
namespace {

// Times vary from run to run, and an overrun is worse than a little budget unused.
constexpr double planned_share = 0.94;

/// Shards must agree on the plan, whatever machines they are on.
int cores_of(const PlanRequest& request) {
  return request.shard.count > 1 ? request.jobs : request.cores;
}

/// Likewise, whichever of their builds are fresh.
Microseconds fixed_time_us(const Suite& suite, const PlanRequest& request) {
  return request.shard.count > 1 ? suite.own_time.fixed_after_build_us : suite.own_time.fixed_us;
}

/// What the tests cost in the unit of the budget.
Tariff tariff_for(const Suite& suite, const PlanRequest& request) {
  if (request.budget.kind == BudgetKind::instructions) return Tariff::instructions(suite);
  const auto make =
      request.budget.kind == BudgetKind::time ? Tariff::time_and_storing : Tariff::time;
  return make(suite, request.jobs, cores_of(request));
}

/// Makes one plan. Its steps run in the order of make().
class Planner {
 public:
  Planner(const Suite& suite, const Requirements& requirements, const PlanRequest& request)
      : suite_(suite),
        request_(request),
        clock_(Tariff::time(suite, request.jobs, cores_of(request))),
        tariff_(tariff_for(suite, request)),
        fixed_us_(fixed_time_us(suite, request)),
        line_groups_(requirements.groups.size()),
        coverage_(grouped_problem(suite, requirements)),
        changes_(change_problem(suite)),
        all_(suite.tests.size()),
        shard_(request.shard) {
    std::ranges::iota(all_, 0);
    value_unrecorded(suite, coverage_);
    if (request.budget.kind == BudgetKind::affected && request.shard.count > 1) {
      for (const TestIndex test : sharers_of_changed_state(suite))
        tariff_.tests[test].is_tied = true;
    }
    const Allocation empty(tariff_, 1);
    for (const TestIndex test : all_) {
      coverage_.tests[test].cost = changes_.tests[test].cost = empty.least_work(test);
    }
    plan_.full_us = time_of(all_, clock_);
    if (starts_from_a_lone_shard(suite, request)) {
      all_ = share_by_name(suite, request.shard);
      shard_ = {};
    }
    for (const TestIndex test : all_) tiers_[tier_of(suite.tests[test])].push_back(test);
  }

  Plan make() {
    const Cost limit = find_limit();
    Spender spender(tariff_, shard_.count, limit, request_.search);
    if (const auto shares = shares_to_follow(suite_, request_)) {
      follow(*shares, spender);
    } else {
      spend(spender, limit);
      spender.allocation().rebalance();
      plan_.deal = deal_of(suite_, request_, spender.allocation());
    }
    if (request_.needs_a_test) fill_empty_share(spender);
    assess(spender, limit);
    order(spender.allocation().shards()[shard_.index]);
    return std::move(plan_);
  }

 private:
  [[nodiscard]] Microseconds time_of(std::span<const TestIndex> tests, const Tariff& tariff) const {
    Schedule schedule(tariff);
    for (const TestIndex test : tests) schedule.add(test);
    return schedule.span() * request_.repeats;
  }

  [[nodiscard]] bool runs_everything() const {
    const Budget& budget = request_.budget;
    return budget.kind == BudgetKind::all || suite_.runs.empty() ||
           (budget.kind == BudgetKind::percent && budget.amount == 100);
  }

  /// What each shard's span may be, for one repetition.
  [[nodiscard]] Cost find_limit() const {
    const Budget& budget = request_.budget;
    if (runs_everything() || budget.kind == BudgetKind::affected) return unlimited;
    double limit = budget.amount;
    if (budget.kind == BudgetKind::time) {
      limit = (limit * planned_share - static_cast<double>(fixed_us_)) / request_.repeats;
    } else if (budget.kind == BudgetKind::percent) {
      limit *= static_cast<double>(plan_.full_us) / 100 / request_.repeats;
    }
    // A share of the suite or a number of instructions is for all the shards together.
    if (budget.kind != BudgetKind::time) limit /= static_cast<double>(request_.shard.count);
    return static_cast<Cost>(std::floor(limit));
  }

  void follow(const Shares& shares, Spender& spender) {
    for (std::size_t shard = 0; shard < shares.size(); ++shard) {
      for (const TestIndex test : shares[shard]) spender.allocation().assign(test, shard);
      spender.force(shares[shard], runs_everything() ? Reason::everything : Reason::dealt);
    }
    plan_.deal = *suite_.open_deal;
  }

  void spend(Spender& spender, Cost limit) {
    if (runs_everything()) return spender.force(all_, Reason::everything);
    std::vector<TestIndex> pins;
    std::ranges::copy_if(all_, std::back_inserter(pins),
                         [&](TestIndex test) { return suite_.tests[test].pinned; });
    spender.force(pins, Reason::pinned);
    plan_.pins_overrun = !pins.empty() && spender.allocation().span() > limit;

    for (const Tier tier : all_tiers) {
      if (tier == Tier::unaffected && request_.budget.kind == BudgetKind::affected) break;
      spend_on(tier, spender);
      if (tier == Tier::indirect) bring_donors(spender);
    }
    if (all_.empty() ||
        std::ranges::any_of(all_, [&](TestIndex test) { return spender.allocation().has(test); })) {
      return;
    }
    if (limit == unlimited) return;
    const auto [least_span, cheapest] = cheapest_of(all_);
    if (!fits_when_idle(least_span)) throw too_small(least_span);
    spender.force({&cheapest, 1}, Reason::probe);
  }

  /// The span of the test that takes least by itself, and that test.
  [[nodiscard]] std::pair<Cost, TestIndex> cheapest_of(std::span<const TestIndex> tests) const {
    Schedule empty(tariff_);
    std::pair<Cost, TestIndex> least(unlimited, 0);
    for (const TestIndex test : tests) least = std::min(least, {empty.span_with(test), test});
    return least;
  }

  /// A refused run measures nothing, so one run on a busy machine must not refuse all later ones.
  [[nodiscard]] bool fits_when_idle(Cost span) const {
    const auto busy_us = static_cast<double>(span * request_.repeats + fixed_us_);
    return request_.budget.kind == BudgetKind::time &&
           busy_us / suite_.runs.back().contention <= request_.budget.amount * planned_share;
  }

  /// ctest would fail for want of a test, so it gets the cheapest, though another shard may too.
  void fill_empty_share(Spender& spender) const {
    const Schedule& own = spender.allocation().shards()[shard_.index];
    std::vector<TestIndex> tests(suite_.tests.size());
    std::ranges::iota(tests, 0);
    if (tests.empty() || std::ranges::any_of(tests, [&](auto test) { return own.has(test); }))
      return;
    const TestIndex cheapest = cheapest_of(tests).second;
    spender.allocation().assign(cheapest, shard_.index);
    spender.force({&cheapest, 1}, Reason::placeholder);
  }

  /// For the tests that are likely to fail. Donors are too dear to bring for every other.
  void bring_donors(Spender& spender) const {
    std::vector<TestIndex> chosen;
    std::ranges::copy_if(all_, std::back_inserter(chosen),
                         [&](TestIndex test) { return spender.allocation().has(test); });
    spender.take_in_order(donors_of(suite_, chosen), Reason::needed);
  }

  void spend_on(Tier tier, Spender& spender) {
    std::vector<TestIndex>& tests = tiers_[tier];
    const bool urgent = tier != Tier::unaffected;
    const Reason reason = tier == Tier::last_failed ? Reason::last_failed
                          : tier == Tier::is_new    ? Reason::is_new
                          : urgent                  ? Reason::affected
                                                    : Reason::spare;
    if (spender.take_all(tests, reason)) return;
    if (tier == Tier::last_failed || tier == Tier::is_new) {
      spender.take_in_order(fail_early_order(coverage_, tests), reason);
    } else if (tier == Tier::direct) {
      spender.take_in_rounds(changes_, tests, reason);
    } else {
      spender.take_longest_waiting(tests, urgent ? reason : Reason::rotation);
      const auto gap = spender.take_best(coverage_, tests, urgent ? reason : Reason::pareto);
      if (!plan_.gap) plan_.gap = gap;
      sort_by_waiting(suite_, tests);
      spender.take_in_order(tests, reason);
    }
  }

  [[nodiscard]] UserError too_small(Cost least_span) const {
    const auto least = static_cast<double>(least_span + 1);
    const auto shards = static_cast<double>(request_.shard.count);
    std::string smallest = fmt::format("{:.0f}instr", (least - 1) * shards);
    if (request_.budget.kind == BudgetKind::time) {
      const double needed_us = least * request_.repeats + static_cast<double>(fixed_us_);
      smallest = fmt::format("{:.0f}ms", std::ceil(needed_us / planned_share / 1e3));
    } else if (request_.budget.kind == BudgetKind::percent) {
      const double share = least * request_.repeats * shards / static_cast<double>(plan_.full_us);
      smallest = fmt::format("{:g}%", std::min(100.0, std::ceil(share * 1e5) / 1e3));
    }
    return {ExitCode::budget_too_small,
            fmt::format("no test fits a budget of {}", request_.budget.text),
            fmt::format("raise it to at least {}", smallest)};
  }

  /// Gives each test its reason, and totals what the plan keeps and leaves.
  void assess(Spender& spender, Cost limit) {
    Allocation& allocation = spender.allocation();
    const Schedule& own = allocation.shards()[shard_.index];
    Allocation alone(tariff_, 1);
    std::vector<TestIndex> kept;
    plan_.reasons = spender.reasons();
    for (TestIndex test = 0; test < suite_.tests.size(); ++test) {
      if (!allocation.has(test)) plan_.reasons[test] = Reason::other_shard;
    }
    for (const TestIndex test : all_) {
      if (allocation.has(test)) {
        kept.push_back(test);
        if (!own.has(test)) plan_.reasons[test] = Reason::other_shard;
        continue;
      }
      const bool urgent = tier_of(suite_.tests[test]) != Tier::unaffected;
      plan_.reasons[test] = urgent ? Reason::no_room : Reason::unaffected;
      if (urgent) plan_.urgent_left_out.push_back(test);
      if (alone.span_with(test) > limit) ++plan_.too_long;
    }
    if (!plan_.urgent_left_out.empty()) {
      const Microseconds kept_us = time_of(kept, clock_);
      kept.append_range(plan_.urgent_left_out);
      plan_.urgent_left_out_us = time_of(kept, clock_) - kept_us;
    }
    const Reached reached(coverage_, [&](TestIndex test) { return allocation.has(test); });
    const Reached reachable(coverage_,
                            [&](TestIndex test) { return std::ranges::binary_search(all_, test); });
    plan_.coverage = reached.coverage(coverage_, line_groups_);
    plan_.full_coverage = reachable.coverage(coverage_, line_groups_);
    plan_.faults = reached.fault_count();
    plan_.full_faults = reachable.fault_count();
    if (plan_.gap && reached.requirements == reachable.requirements &&
        reached.faults == reachable.faults) {
      plan_.gap = 0;
    }
  }

  void order(const Schedule& own) {
    std::map<Tier, std::vector<TestIndex>> chosen;
    for (TestIndex test = 0; test < suite_.tests.size(); ++test) {
      if (own.has(test)) chosen[tier_of(suite_.tests[test])].push_back(test);
    }
    for (const auto& [tier, tests] : chosen) {
      const auto ordered = fail_early_order(tier == Tier::direct ? changes_ : coverage_, tests);
      plan_.order.append_range(ordered);
    }
    Schedule timed(clock_);
    for (const TestIndex test : plan_.order) timed.add(test);
    plan_.time_us = timed.span() * request_.repeats;
    const Tariff with_storing = Tariff::time_and_storing(suite_, clock_.jobs, clock_.cores);
    plan_.own_us = fixed_us_ + time_of(plan_.order, with_storing) - plan_.time_us;

    std::vector<bool> listed(suite_.launches.size());
    for (const TestIndex test : plan_.order) {
      const LaunchIndex launch = suite_.tests[test].launch;
      if (!listed[launch]) plan_.launch_order.push_back(launch);
      listed[launch] = true;
    }
    timed.start_long_launches_in_time(plan_.launch_order);
  }

  const Suite& suite_;
  const PlanRequest& request_;
  Tariff clock_;
  Tariff tariff_;
  Microseconds fixed_us_;
  std::size_t line_groups_;
  Problem coverage_;
  Problem changes_;
  // A lone shard plans its share by name as if that were the whole suite, and it the only shard.
  std::vector<TestIndex> all_;
  Shard shard_;
  std::map<Tier, std::vector<TestIndex>> tiers_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const Suite& suite, const Requirements& requirements, const PlanRequest& request) {
  const bool counted =
      std::ranges::any_of(suite.tests, [](const Test& test) { return test.counted(); });
  const bool recorded =
      std::ranges::any_of(suite.tests, [](const Test& test) { return test.state != nullptr; });
  if (request.budget.kind == BudgetKind::instructions && recorded && !counted) {
    throw UserError{ExitCode::usage,
                    "the budget is in instructions, but none were counted for these tests",
                    "give a time or a percentage, or configure with -DPARETEST_INSTRUMENT=ON"};
  }
  return Planner(suite, requirements, request).make();
}

}  // namespace paretest
