#include "report/fault_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "report/fault_text.h"

namespace paretest {
namespace {

Json optional_run_json(const Evidence& evidence, RunIndex run) {
  return run == never || run == no_run ? Json() : run_json(evidence.runs()[run]);
}

Json curves_json(std::span<const Trial> trials, std::span<const double> budgets) {
  const auto rounded = [](double share) { return std::round(share * 1e5) / 1e5; };
  Json curves = {{"count", trials.size()}};
  for (const Strategy strategy : all_strategies) {
    Json& curve = curves[std::string(name_of(strategy))] = Json::array();
    if (trials.empty()) continue;
    for (const double budget : budgets) {
      const Estimate caught = caught_share(trials, strategy, budget);
      curve.push_back({{"budget", budget},
                       {"caught", rounded(caught.share)},
                       {"low", rounded(caught.low)},
                       {"high", rounded(caught.high)}});
    }
  }
  return curves;
}

}  // namespace

std::string as_utf8(const std::string& text) {
  return Json::parse(json_text(text));
}

Json run_json(const Run& run) {
  return {{"started_us", run.started_us},
          {"commit", run.commit},
          {"branch", run.branch},
          {"configuration", run.configuration},
          {"imported", run.kind == RunKind::imported}};
}

Json fault_json(const Evidence& evidence, const Fault& fault) {
  Json tests = Json::array();
  for (const TestId test : fault.tests()) tests.push_back(evidence.names()[test]);
  const std::optional<Microseconds> fix_us = time_to_fix_us(evidence, fault);
  Json json = {{"id", fault.id},
               {"state", name_of(fault.state)},
               {"tests", nullptr},
               {"suspects", fault.suspects},
               {"confirmed", fault.confirmed},
               {"note", fault.note},
               {"failing_runs", failing_runs(fault).size()},
               {"last_good_run", optional_run_json(evidence, fault.last_good_run())},
               {"first_run", optional_run_json(evidence, fault.first_run())},
               {"last_run", optional_run_json(evidence, fault.last_run())},
               {"fixed_run", optional_run_json(evidence, fault.fixed_run())},
               {"time_to_fix_us", fix_us ? Json(*fix_us) : Json()}};
  json["tests"] = std::move(tests);
  return json;
}

Json failure_json(Evidence& evidence, const Streak& streak) {
  const StoredFailure* stored = evidence.failure(streak.first(), streak.test);
  const Failure failure = stored != nullptr ? evidence.failures().expand(*stored) : Failure{};
  return {{"test", evidence.names()[streak.test]}, {"outcome", name_of(failure.outcome)},
          {"location", failure.location},          {"message", failure.message},
          {"failing_runs", streak.failed.size()},  {"failing", streak.ended == never}};
}

Json flaky_json(const Evidence& evidence, const FlakyTest& flaky) {
  return {{"test", evidence.names()[flaky.test]},
          {"flaky_runs", flaky.flaked.size()},
          {"runs", flaky.runs},
          {"rate", static_cast<double>(flaky.flaked.size()) / static_cast<double>(flaky.runs)},
          {"failing", flaky.is_failing},
          {"last_run", run_json(evidence.runs()[flaky.flaked.back()])}};
}

Json backtest_json(const Replay& replay, double confidence, std::span<const double> budgets) {
  const std::optional<double> budget = recommended_budget(replay.faults, confidence);
  return {{"whole_runs", replay.whole_runs},
          {"partial_runs", replay.partial_runs},
          {"unscored_faults", replay.unscored_faults},
          {"failing_runs", curves_json(replay.failing_runs, budgets)},
          {"faults", curves_json(replay.faults, budgets)},
          {"confidence", confidence},
          {"faults_needed", faults_needed(confidence)},
          {"recommended_budget", budget ? Json(*budget) : Json()},
          {"advice", budget_advice(replay, confidence)}};
}

}  // namespace paretest
