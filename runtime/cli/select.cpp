#include <memory>

#include "cli/json_output.h"
#include "cli/plan_options.h"
#include "cli/select_problem.h"
#include "planning/untested.h"
#include "report/summary.h"

namespace paretest {
namespace {

struct SelectOptions {
  ProblemSource source;
  PlanOptions plan;
  bool json = false;
  bool all = false;
};

Json plan_json(const Suite& suite, const Plan& plan, const PlanRequest& request,
               const std::vector<std::string>& untested) {
  Json tests = Json::array();
  for (TestIndex test = 0; test < suite.tests.size(); ++test) {
    tests.push_back(test_json(suite, plan, test));
  }
  Json order = Json::array();
  for (const TestIndex test : plan.order) order.push_back(suite.tests[test].name);
  return {{"format", "paretest-plan/1"},
          {"budget", request.budget.text},
          {"jobs", request.jobs},
          {"time_us", plan.time_us},
          {"own_us", plan.own_us},
          {"full_us", plan.full_us},
          {"coverage", plan.coverage},
          {"full_coverage", plan.full_coverage},
          {"faults", plan.faults},
          {"full_faults", plan.full_faults},
          {"optimal", plan.gap == 0.0},
          {"gap", plan.gap ? Json(*plan.gap) : Json()},
          {"affected_left_out", plan.urgent_left_out.size()},
          {"affected_left_out_us", plan.urgent_left_out_us},
          {"untested_functions", untested},
          {"order", std::move(order)},
          {"tests", std::move(tests)}};
}

void print_plan(const Suite& suite, const Plan& plan, const PlanRequest& request,
                const std::vector<std::string>& untested, bool all) {
  const auto print_test = [&](std::string_view verb, TestIndex index) {
    const Test& test = suite.tests[index];
    fmt::print("{:>5} {:>9}  {}  {}\n", verb, duration_text(suite.own_time_us(test)), test.name,
               reason_text(test, plan.reasons[index]));
  };
  for (const TestIndex test : plan.order) print_test("run", test);
  for (TestIndex test = 0; test < suite.tests.size(); ++test) {
    if (plan.reasons[test] == Reason::no_room || (all && !plan.chosen(test)))
      print_test("omit", test);
  }
  for (const std::string& line : plan_summary(suite, plan, request, untested)) {
    fmt::print("{}\n", line);
  }
  fmt::print("{} of {} chosen, {} omitted: about {} of {}\n", plan.order.size(),
             counted(suite.tests.size(), "test"), suite.tests.size() - plan.order.size(),
             duration_text(plan.time_us), duration_text(plan.full_us));
}

ExitCode select_from_build(const SelectOptions& options) {
  const ProblemSource& source = options.source;
  const Build build = source.build.read();
  PlanRequest request = plan_request(options.plan, build);
  request.search = search_options(source);
  Workspace workspace(build);
  const Suite suite = load_build_suite(
      workspace, request.shard.count > 1 ? NewBuild::list_programs : NewBuild::refuse);
  const Plan plan = make_plan(suite, find_requirements(suite, workspace), request);
  const std::vector<std::string> untested = untested_functions(suite, workspace);
  if (options.json) {
    print_json(plan_json(suite, plan, request, untested));
  } else {
    print_plan(suite, plan, request, untested, options.all);
  }
  return ExitCode::success;
}

}  // namespace

Command select_command() {
  const auto options = std::make_shared<SelectOptions>();
  Command command{
      "select", "Show the tests that a budget would run, and why. Runs nothing",
      "Examples:\n"
      "  paretest select -B build --budget 30s -j8\n"
      "  paretest select -B build --budget affected --json\n"
      "  paretest select --problem suite.json --budget 50000   (in the file's cost unit)",
      plan_options(options->plan)};
  command.add(source_options(options->source));
  command.options.push_back({"--fault-weight", "PERCENT",
                             "How much past faults count against coverage. Default: 50",
                             &options->source.fault_percent});
  command.options.push_back(
      {"--all", "", "Also list unaffected tests, and those of other shards", &options->all});
  command.options.push_back(json_option(options->json));
  command.run = [options] {
    if (options->source.problem.empty()) return select_from_build(*options);
    if (options->plan.jobs || !options->plan.shard.empty()) {
      throw UserError{ExitCode::usage, "a problem file has no jobs or shards",
                      "leave out -j and --shard, or name a build with -B"};
    }
    return select_from_problem(options->source, options->plan.budget, options->json);
  };
  return command;
}

}  // namespace paretest
