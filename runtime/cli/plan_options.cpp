#include "cli/plan_options.h"

#include "planning/priority.h"
#include "report/summary.h"
#include "support/text.h"

namespace paretest {

std::vector<Option> plan_options(PlanOptions& options) {
  return {
      {"--budget", "BUDGET",
       "A time (30s), a share of the suite's time (10%), instructions (2e9instr), affected or "
       "all. Default: PARETEST_BUDGET",
       &options.budget},
      {"-j,--jobs", "N", "Plan for ctest -j N", &options.jobs},
      {"--shard", "I/N", "Plan for one job of a matrix. Default: PARETEST_SHARD", &options.shard}};
}

PlanRequest plan_request(const PlanOptions& options, const Build& build) {
  std::vector<std::string> arguments;
  if (options.jobs) arguments = {"-j", std::to_string(*options.jobs)};
  return {parse_budget(options.budget.empty() ? build.budget : options.budget),
          parse_shard(options.shard.empty() ? environment_value("PARETEST_SHARD") : options.shard),
          parse_invocation(arguments, build.source_root).jobs, core_count()};
}

Json test_json(const Suite& suite, const Plan& plan, TestIndex index) {
  const Test& test = suite.tests[index];
  return {{"name", test.name},
          {"ctest_name", suite.launches[test.launch].ctest.name},
          {"chosen", plan.chosen(index)},
          {"step", name_of(plan.reasons[index])},
          {"reason", reason_text(test, plan.reasons[index])},
          {"affected", tier_of(test) != Tier::unaffected},
          {"time_us", suite.own_time_us(test)},
          {"instructions", test.counted() ? Json(test.instructions) : Json()}};
}

}  // namespace paretest
