#include "report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "planning/dealing.h"

namespace paretest {
namespace {

constexpr std::size_t most_names = 5;

constexpr std::array<std::string_view, 15> reason_names = {
    "everything", "pinned", "needed",   "last-failed", "new",
    "affected",   "pareto", "rotation", "spare",       "placeholder",
    "probe",      "dealt",  "no-room",  "unaffected",  "other-shard"};

std::string urgency_text(const Test& test) {
  if (test.state == nullptr) return "has never been recorded";
  if (!test.last_failed()) return test.change.reason;
  return is_failure(test.state->outcome) ? "failed in its last run" : "could not run last time";
}

std::string kept_text(const Plan& plan) {
  std::vector<std::string> kept;
  if (plan.full_coverage > 0) {
    kept.push_back(
        share_text(static_cast<double>(plan.coverage), static_cast<double>(plan.full_coverage)) +
        " of the suite's line coverage");
  }
  if (plan.full_faults > 0) {
    kept.push_back(fmt::format("{} of {}", plan.faults, counted(plan.full_faults, "past fault")));
  }
  if (kept.empty()) return "chosen by times and outcomes: no coverage is recorded";
  std::string text = fmt::format("kept {}", fmt::join(kept, " and "));
  if (plan.gap == 0.0) return text + " (optimal)";
  if (!plan.gap) return text;
  return text +
         fmt::format(" (within {:g}% of the best possible)", std::ceil(*plan.gap * 1e3) / 10);
}

std::string left_out_text(const Plan& plan) {
  const auto unaffected = std::ranges::count(plan.reasons, Reason::unaffected);
  std::vector<std::string> groups;
  if (!plan.urgent_left_out.empty()) {
    groups.push_back(fmt::format("{} that did not fit and would need {} more",
                                 counted(plan.urgent_left_out.size(), "affected test"),
                                 duration_text(plan.urgent_left_out_us)));
  }
  if (unaffected > 0) {
    groups.push_back(counted(unaffected, "test") + " that no change can reach");
  }
  if (groups.empty()) return "left out nothing";
  std::string text = fmt::format("left out {}", fmt::join(groups, ", and "));
  if (plan.too_long > 0) text += fmt::format(" ({} longer than the whole budget)", plan.too_long);
  return text;
}

}  // namespace

std::string_view name_of(Reason reason) {
  return reason_names.at(std::to_underlying(reason));
}

std::string reason_text(const Test& test, Reason reason) {
  switch (reason) {
    case Reason::everything:
      return "runs because every test does";
    case Reason::pinned:
      return "is pinned";
    case Reason::needed:
      return "comes with a chosen test, which needs it, shares state with it or is not divisible";
    case Reason::last_failed:
    case Reason::is_new:
    case Reason::affected:
      return urgency_text(test);
    case Reason::pareto:
      return "is in the best subset for coverage and past faults";
    case Reason::rotation:
      return "is among those that have waited longest";
    case Reason::spare:
      return "fits the budget that was left";
    case Reason::placeholder:
      return "is the cheapest test, and ctest was told to fail if none runs";
    case Reason::probe:
      return "is the cheapest test, and will show whether the machine is still too busy";
    case Reason::dealt:
      return "is in the plan that an earlier shard made for this build";
    case Reason::no_room:
      return urgency_text(test) + ", but did not fit the budget";
    case Reason::unaffected:
      if (!test.change.reason.empty()) return test.change.reason;
      return "depends on nothing that has changed since it last passed";
    case Reason::other_shard:
      break;
  }
  return "runs in another shard";
}

std::vector<std::string> stale_patterns(const Build& build, const Suite& suite) {
  std::vector<std::string> lines;
  const auto check = [&](const char* function, const std::string& pattern) {
    const auto matches = [&](const Test& test) {
      return matches_test(pattern, test.name, suite.launches[test.launch].ctest.name);
    };
    if (std::ranges::any_of(suite.tests, matches)) return;
    lines.push_back(fmt::format("{}() names \"{}\", which is no test", function, pattern));
  };
  for (const std::string& pin : build.pins) check("paretest_pin", pin);
  for (const DeclaredInput& input : build.inputs) check("paretest_inputs", input.tests);
  return lines;
}

std::string some_of(std::span<const std::string> names) {
  const std::size_t shown = std::min(names.size(), most_names);
  const std::string text = fmt::format("{}", fmt::join(names.first(shown), ", "));
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

std::vector<std::string> plan_summary(const Suite& suite, const Plan& plan,
                                      const PlanRequest& request,
                                      std::span<const std::string> untested) {
  std::vector<std::string> lines;
  const bool by_name = starts_from_a_lone_shard(suite, request);
  if (request.shard.count > 1) {
    const auto elsewhere = std::ranges::count(plan.reasons, Reason::other_shard);
    lines.push_back(fmt::format("this is shard {} of {}; the others {} {}", request.shard.index + 1,
                                request.shard.count, by_name ? "choose from" : "run",
                                counted(elsewhere, "test")));
    if (by_name) {
      lines.emplace_back(
          "warning: the history ends with a shard that was never merged with its siblings, "
          "so tests are divided by name. Unless every shard says this, some may run in none: "
          "start all from one merged history");
    }
  }
  if (request.budget.kind == BudgetKind::all || suite.tests.empty()) return lines;
  if (suite.runs.empty()) {
    lines.emplace_back("nothing had been recorded yet, so the budget was not applied");
    return lines;
  }
  if (std::ranges::none_of(suite.tests, &Test::state)) {
    lines.emplace_back(
        "warning: the history knows none of these tests; unless all are new, check that "
        "PARETEST_DB is this project's");
  }
  const bool took_none = std::ranges::all_of(plan.reasons, [&](Reason reason) {
    return reason == Reason::unaffected || reason == Reason::placeholder ||
           (by_name && reason == Reason::other_shard);
  });
  if (took_none) {
    lines.emplace_back("no test is affected: nothing that they depend on has changed");
  } else {
    if (plan.coverage > 0 || request.budget.kind != BudgetKind::affected)
      lines.push_back(kept_text(plan));
    lines.push_back(left_out_text(plan));
  }
  if (plan.pins_overrun) lines.emplace_back("the pinned tests alone overrun the budget");
  if (!untested.empty()) {
    lines.push_back(fmt::format("no test executes the change to {}: {}",
                                counted(untested.size(), "function"), some_of(untested)));
  }
  return lines;
}

}  // namespace paretest
