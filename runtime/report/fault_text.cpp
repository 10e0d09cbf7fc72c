#include "report/fault_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "report/summary.h"
#include "support/text.h"

namespace paretest {
namespace {

constexpr std::size_t described_failures = 10;
constexpr std::size_t message_lines = 12;

using Row = std::vector<std::string>;

std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      text += fmt::format("{:{}}  ", one_line(row[column]), widths[column]);
    }
    text += one_line(row.back()) + '\n';
  }
  return text;
}

std::string run_text(const Run& run) {
  std::string text = date_text(run.started_us);
  if (!run.commit.empty()) text += ", commit " + run.commit.substr(0, 10);
  if (!run.branch.empty()) text += " on " + run.branch;
  return run.kind == RunKind::imported ? text + " (imported)" : text;
}

std::string state_text(const Fault& fault) {
  return fmt::format("{}{}", name_of(fault.state), fault.confirmed ? ", confirmed" : "");
}

std::string failure_text(Evidence& evidence, const Streak& streak, bool with_message) {
  const StoredFailure* stored = evidence.failure(streak.first(), streak.test);
  const Failure failure = stored != nullptr ? evidence.failures().expand(*stored) : Failure{};
  std::string text =
      fmt::format("  {} {}", evidence.names()[streak.test], outcome_text(failure.outcome));
  if (!failure.location.empty()) text += " at " + failure.location;
  text += fmt::format(" ({}{})", counted(streak.failed.size(), "run"),
                      streak.ended == never ? ", has not passed since" : "");
  text = one_line(text) + '\n';
  return with_message ? text + message_excerpt(failure, message_lines, "      ") : text;
}

std::string catch_table(std::string_view title, std::span<const Trial> trials) {
  std::vector<Row> rows = {{"budget", "Paretest", "recently failed", "cheapest first", "random"}};
  for (const double budget : backtest_budgets) {
    Row& row = rows.emplace_back(Row{fmt::format("{:5g}%", 100 * budget)});
    for (const Strategy strategy : all_strategies) {
      const Estimate caught = caught_share(trials, strategy, budget);
      row.push_back(fmt::format("{:>6} ({:.0f}-{:.0f})", share_text(caught.share, 1),
                                100 * caught.low, 100 * caught.high));
    }
  }
  return fmt::format("Share caught of {}, with 95% intervals:\n{}\n", counted(trials.size(), title),
                     aligned(rows));
}

}  // namespace

std::string date_text(Microseconds time_us) {
  const std::time_t seconds = time_us / 1'000'000;
  std::tm fields{};
  localtime_r(&seconds, &fields);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %R", &fields)};
}

std::string one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  return line;
}

std::string message_excerpt(const Failure& failure, std::size_t count, std::string_view indent) {
  const std::vector<std::string_view> all = split(failure.message, '\n');
  count = std::min(count, all.size());
  std::string text;
  for (const std::string_view line :
       failure.location.empty() ? std::span(all).last(count) : std::span(all).first(count)) {
    text += fmt::format("{}{}\n", indent, one_line(line));
  }
  return text;
}

std::string outcome_text(Outcome outcome) {
  if (outcome == Outcome::timed_out) return "timed out";
  if (outcome == Outcome::not_run) return "could not start";
  return fmt::format("{}{}", is_failure(outcome) ? "" : "was ", name_of(outcome));
}

std::optional<Microseconds> time_to_fix_us(const Evidence& evidence, const Fault& fault) {
  if (fault.fixed_run() == never) return std::nullopt;
  const std::vector<Run>& runs = evidence.runs();
  return runs[fault.fixed_run()].started_us - runs[fault.first_run()].started_us;
}

std::vector<RunIndex> failing_runs(const Fault& fault) {
  std::vector<bool> failed(fault.last_run() + 1);
  for (const Streak& streak : fault.streaks) {
    for (const RunIndex run : streak.failed) failed[run] = true;
  }
  std::vector<RunIndex> runs;
  for (RunIndex run = fault.first_run(); run < std::ssize(failed); ++run) {
    if (failed[run]) runs.push_back(run);
  }
  return runs;
}

std::string fault_table(const Evidence& evidence, std::span<const Fault* const> faults) {
  std::vector<Row> rows = {{"id", "state", "first seen", "runs", "fixed in", "tests", "suspect"}};
  for (const Fault* fault : faults) {
    const std::optional<Microseconds> fix_us = time_to_fix_us(evidence, *fault);
    std::string suspect = fault->suspects.empty()
                              ? "unknown; " + evidence.names()[fault->streaks[0].test] + " failed"
                              : fault->suspects[0];
    if (fault->suspects.size() > 1)
      suspect += fmt::format(" or {} more", fault->suspects.size() - 1);
    rows.push_back({std::to_string(fault->id), state_text(*fault),
                    date_text(evidence.runs()[fault->first_run()].started_us),
                    std::to_string(failing_runs(*fault).size()),
                    fix_us ? duration_text(*fix_us) : "-", std::to_string(fault->tests().size()),
                    suspect});
  }
  return aligned(rows);
}

std::string flaky_table(const Evidence& evidence, std::span<const FlakyTest> flaky) {
  std::vector<Row> rows = {{"rate", "runs", "last flake", "flaky test"}};
  for (const FlakyTest& test : flaky) {
    rows.push_back({share_text(test.flaked.size(), test.runs),
                    fmt::format("{} of {}", test.flaked.size(), test.runs),
                    date_text(evidence.runs()[test.flaked.back()].started_us),
                    evidence.names()[test.test] + (test.is_failing ? " (failing now)" : "")});
  }
  return aligned(rows);
}

std::string fault_description(Evidence& evidence, const Fault& fault) {
  const std::vector<Run>& runs = evidence.runs();
  std::vector<Row> rows = {{fmt::format("fault {}", fault.id), state_text(fault)}};
  if (!fault.note.empty()) rows.push_back({"note", fault.note});
  if (!fault.suspects.empty()) rows.push_back({"suspects", some_of(fault.suspects)});
  if (const RunIndex last_pass = fault.last_good_run(); last_pass != no_run) {
    rows.push_back({"last passed", run_text(runs[last_pass])});
  }
  rows.push_back({"first failed", run_text(runs[fault.first_run()])});
  rows.push_back({"last failed", run_text(runs[fault.last_run()])});
  if (const std::optional<Microseconds> fix_us = time_to_fix_us(evidence, fault)) {
    rows.push_back({"fixed", run_text(runs[fault.fixed_run()])});
    rows.push_back({"time to fix", duration_text(*fix_us)});
  }
  std::string text = aligned(rows);
  text += fmt::format("\nrevealed by {}:\n", counted(fault.tests().size(), "test"));
  for (std::size_t index = 0; index < fault.streaks.size(); ++index) {
    text += failure_text(evidence, fault.streaks[index], index < described_failures);
  }
  return text;
}

std::string budget_advice(const Replay& replay, double confidence) {
  if (const std::optional<double> budget = recommended_budget(replay.faults, confidence)) {
    return fmt::format(
        "PARETEST_BUDGET={:g}% is the smallest that catches the next fault with {:g}% confidence, "
        "if it is like the past {}.",
        100 * *budget, 100 * confidence, replay.faults.size());
  }
  return fmt::format(
      "There are too few faults to tell what budget is enough: {:g}% confidence needs {} from runs "
      "of the whole suite, and the history has {}.",
      100 * confidence, faults_needed(confidence), replay.faults.size());
}

std::string backtest_tables(const Replay& replay) {
  std::string text;
  if (!replay.failing_runs.empty()) text += catch_table("failing run", replay.failing_runs);
  if (!replay.faults.empty()) text += catch_table("fault", replay.faults);
  text += fmt::format("Replayed {} of the whole suite.\n", counted(replay.whole_runs, "run"));
  if (replay.partial_runs > 0 || replay.unscored_faults > 0) {
    text += fmt::format(
        "Not scored, as tests that did not run might have failed: {}, {} first seen in such "
        "runs.\n",
        counted(replay.partial_runs, "partial run"), counted(replay.unscored_faults, "fault"));
  }
  return text;
}

}  // namespace paretest
