// The page's data names tests and runs by their places in its `tests` and `runs` lists.

#include "report/page.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "backtest/estimates.h"
#include "page_files.h"
#include "report/fault_json.h"
#include "report/fault_text.h"
#include "report/trends.h"
#include "support/sort_unique.h"
#include "support/text.h"

namespace paretest {
namespace {

constexpr std::size_t messages_per_fault = 25;
constexpr std::size_t message_bytes_in_all = 2'000'000;
constexpr std::size_t most_suspects = 12;
constexpr int backtest_steps = 60;  // Over three decades.

Json run_index(RunIndex run) {
  return run == never || run == no_run ? Json() : Json(run);
}

Json runs_data(const Evidence& evidence) {
  Json runs = Json::array();
  for (const Run& run : evidence.runs()) {
    Json& json = runs.emplace_back(run_json(run));
    json["budget"] = run.budget;
    json["tests"] = run.tests_run;
    json["failed"] = run.tests_failed;
    json["interrupted"] = run.kind == RunKind::interrupted;
    json["time_us"] = run.begin_us + run.testing_us + run.finish_us;
    json["full_us"] = run.full_us;
    json["coverage"] = run.coverage_kept ? Json(*run.coverage_kept) : Json();
  }
  return runs;
}

/// Takes the size of its messages out of `room`, and gives none once that is used up.
Json fault_data(Evidence& evidence, const Fault& fault, std::size_t& room) {
  Json failures = Json::array();
  for (const Streak& streak : fault.streaks) {
    if (failures.size() == messages_per_fault || room == 0) break;
    Json& failure = failures.emplace_back(failure_json(evidence, streak));
    failure["test"] = streak.test;
    room -= std::min(room, json_text(failure).size());
  }
  std::vector<std::string> suspects = fault.suspects;
  suspects.resize(std::min(suspects.size(), most_suspects));
  return {{"id", fault.id},
          {"state", name_of(fault.state)},
          {"confirmed", fault.confirmed},
          {"note", fault.note},
          {"suspects", suspects},
          {"suspect_count", fault.suspects.size()},
          {"tests", fault.tests()},
          {"good", run_index(fault.last_good_run())},
          {"first", fault.first_run()},
          {"last", fault.last_run()},
          {"fixed", run_index(fault.fixed_run())},
          {"failing_runs", failing_runs(fault).size()},
          {"failures", std::move(failures)}};
}

/// The open ones first, then the newest.
Json faults_data(Evidence& evidence, const Ledger& ledger) {
  std::vector<const Fault*> faults;
  for (const Fault& fault : ledger.faults) faults.push_back(&fault);
  std::ranges::sort(faults, std::greater(), [](const Fault* fault) {
    return std::tuple(fault->state == FaultState::open, fault->first_run(), fault->id);
  });
  Json json = Json::array();
  std::size_t room = message_bytes_in_all;
  for (const Fault* fault : faults) json.push_back(fault_data(evidence, *fault, room));
  return json;
}

Json flaky_data(const Ledger& ledger) {
  Json json = Json::array();
  for (const FlakyTest& flaky : ledger.flaky) {
    json.push_back({{"test", flaky.test},
                    {"flaked", flaky.flaked},
                    {"runs", flaky.runs},
                    {"failing", flaky.is_failing}});
  }
  return json;
}

void add_trend(Json& test, const Trend& trend) {
  if (trend.outcome) test["outcome"] = name_of(*trend.outcome);
  if (trend.samples.empty()) return;
  const CostSample& latest = trend.samples.back();
  test["time_us"] = latest.wall_us;
  if (latest.instructions) test["instructions"] = *latest.instructions;

  // In hundredths of the latest cost, which keeps the numbers short.
  const auto cost = [&](const CostSample& sample) {
    return latest.instructions ? static_cast<double>(*sample.instructions)
                               : static_cast<double>(sample.wall_us);
  };
  std::vector<long> percents;
  for (const CostSample& sample : trend.samples) {
    if (latest.instructions && !sample.instructions) continue;
    percents.push_back(
        std::lround(100 * std::max(1.0, cost(sample)) / std::max(1.0, cost(latest))));
  }
  test["trend"] = percents;
  if (const std::optional<CostRegression> regression = find_cost_regression(trend.samples)) {
    test["regression"] = {{"run", regression->run}, {"ratio", regression->ratio}};
  }
}

/// Fills `ids` with the place of each test of the suite that the history knows.
Json tests_data(const Evidence& evidence, const PageSubject& subject,
                std::vector<std::optional<TestId>>& ids) {
  const std::vector<Trend> trends = read_trends(evidence, subject.configuration);
  std::unordered_map<std::string_view, TestId> by_name;
  Json tests = Json::array();
  for (TestId id = 0; id < trends.size(); ++id) {
    by_name[evidence.names()[id]] = id;
    Json& test = tests.emplace_back(Json{{"name", evidence.names()[id]}});
    add_trend(test, trends[id]);
  }
  for (const Contribution& contribution : subject.tradeoff.tests) {
    const auto found = by_name.find(contribution.name);
    ids.push_back(found == by_name.end() ? std::nullopt : std::optional(found->second));
    if (found == by_name.end()) continue;
    Json& test = tests[found->second];
    test["current"] = true;
    if (!contribution.has_coverage) continue;
    test["lines"] = contribution.lines;
    test["own_lines"] = contribution.own_lines;
    test["own_faults"] = contribution.own_faults;
  }
  return tests;
}

/// Each point lists the tests that are in it or in the previous one, but not in both.
Json tradeoff_data(const Tradeoff& tradeoff, const std::vector<std::optional<TestId>>& ids) {
  const auto totals = [](const Subset& subset) {
    return Json{{"time_us", subset.cost}, {"coverage", subset.coverage}, {"faults", subset.faults}};
  };
  Json points = Json::array();
  std::vector<TestId> previous;
  for (const Subset& subset : tradeoff.points) {
    std::vector<TestId> tests;
    for (const TestIndex test : subset.tests) {
      if (ids[test]) tests.push_back(*ids[test]);
    }
    sort_unique(tests);
    std::vector<TestId> toggled;
    std::ranges::set_symmetric_difference(previous, tests, std::back_inserter(toggled));
    points.emplace_back(totals(subset))["toggled"] = toggled;
    previous = std::move(tests);
  }
  return {{"points", std::move(points)},
          {"elbow", tradeoff.elbow},
          {"whole", totals(tradeoff.whole)},
          {"tests", tradeoff.tests.size()},
          {"budget", tradeoff.budget},
          {"budget_share", tradeoff.budget_share ? Json(*tradeoff.budget_share) : Json()}};
}

Json backtest_data(const Evidence& evidence, const Ledger& ledger) {
  std::vector<double> budgets;
  for (int step = -backtest_steps; step <= 0; ++step) {
    budgets.push_back(std::pow(10, 3.0 * step / backtest_steps));
  }
  return backtest_json(replay_history(evidence, ledger), default_confidence, budgets);
}

}  // namespace

std::string html_page(Evidence& evidence, const Ledger& ledger, const PageSubject& subject) {
  std::vector<TestId> never_passed;
  for (const Streak& streak : ledger.never_passed) never_passed.push_back(streak.test);
  std::vector<std::optional<TestId>> ids;
  Json data = {{"project", subject.project},
               {"configuration", subject.configuration},
               {"why_no_tradeoff", subject.why_no_tradeoff},
               {"never_passed", never_passed}};
  // An ordered object copies its values when it grows, so the large ones go in once it has room.
  data.get_ref<Json::object_t&>().reserve(16);
  data["runs"] = runs_data(evidence);
  data["faults"] = faults_data(evidence, ledger);
  data["flaky"] = flaky_data(ledger);
  data["tests"] = tests_data(evidence, subject, ids);
  data["tradeoff"] = tradeoff_data(subject.tradeoff, ids);
  data["backtest"] = backtest_data(evidence, ledger);

  // Without a "<", no text can end the script element that holds the data.
  std::string text = json_text(data);
  replace_all(text, "<", "\\u003c");
  std::string page(page_html);
  replace_all(page, "/* style */", page_style);
  replace_all(page, "/* script */", page_script);
  replace_all(page, "/* data */", text);
  return page;
}

}  // namespace paretest
