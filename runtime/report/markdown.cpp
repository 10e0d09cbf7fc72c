#include "report/markdown.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "report/fault_json.h"
#include "report/fault_text.h"

namespace paretest {
namespace {

constexpr std::size_t longest_list = 20;
constexpr std::size_t quoted_lines = 8;

/// A run of at least `least` backticks that `text` cannot close.
std::string fence_for(std::string_view text, std::size_t least) {
  std::string fence(least, '`');
  while (text.contains(fence)) fence += '`';
  return fence;
}

/// Users' text goes only into code spans and blocks, where no character has a meaning.
std::string code(std::string_view text) {
  const std::string fence = fence_for(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", one_line(text));
}

std::string code_block(const Failure& failure) {
  if (failure.message.empty()) return {};
  return fmt::format("  {0}\n{1}  {0}\n", fence_for(failure.message, 3),
                     message_excerpt(failure, quoted_lines, "  "));
}

std::string section(std::string_view title, const std::vector<std::string>& items) {
  if (items.empty()) return {};
  std::string text = fmt::format("\n### {}\n\n", title);
  for (std::size_t index = 0; index < std::min(items.size(), longest_list); ++index) {
    text += "- " + items[index];
  }
  if (items.size() > longest_list)
    text += fmt::format("- and {} more\n", items.size() - longest_list);
  return text;
}

std::string run_table(const Run& run, std::size_t open_faults) {
  const Microseconds time_us = run.begin_us + run.testing_us + run.finish_us;
  const bool has_budget = !run.budget.empty();
  return fmt::format(
      "| Budget | Tests run | Time | Time saved | Coverage kept | Open faults |\n"
      "|---|---|---|---|---|---|\n"
      "| {} | {} of {} | {} | {} | {} | {} |\n",
      has_budget ? run.budget : "all", run.tests_run, run.tests_total, duration_text(time_us),
      has_budget && run.full_us > time_us ? duration_text(run.full_us - time_us) : "none",
      run.coverage_kept ? share_text(*run.coverage_kept, 1)
      : has_budget      ? "unknown"
                        : "100%",
      open_faults);
}

std::string fault_item(const Evidence& evidence, const Fault& fault, RunIndex last) {
  std::string text = fmt::format("**Fault {}**", fault.id);
  if (fault.first_run() == last) {
    text += " (new)";
  } else {
    text += " since " + date_text(evidence.runs()[fault.first_run()].started_us);
  }
  text += fmt::format(": {}, first {}", counted(fault.tests().size(), "test"),
                      code(evidence.names()[fault.streaks[0].test]));
  if (!fault.suspects.empty()) text += "; suspect " + code(fault.suspects[0]);
  return text + '\n';
}

std::vector<std::string> failure_items(Evidence& evidence, const Ledger& ledger, RunIndex last) {
  std::map<TestId, std::string> kinds;
  for (const FlakyTest& flaky : ledger.flaky) {
    if (flaky.flaked.back() == last) kinds[flaky.test] = " (flaky)";
  }
  for (const Streak& streak : ledger.never_passed) kinds[streak.test] = " (has never passed)";
  const FaultFinder finder(ledger.faults);
  std::vector<std::string> items;
  std::optional<TestId> previous;
  for (const StoredFailure& failure : evidence.failures().in_run(evidence.runs()[last].id)) {
    if (std::exchange(previous, failure.test) == failure.test) continue;
    const TestId test = evidence.canonical(failure.test);
    if (const std::optional<std::size_t> fault = finder.find(last, test)) {
      kinds[test] = fmt::format(" (fault {})", ledger.faults[*fault].id);
    }
    const std::string& location = evidence.failures().text(failure.location);
    items.push_back(fmt::format("{} {}{}{}\n{}", code(evidence.names()[test]),
                                outcome_text(failure.outcome),
                                location.empty() ? "" : " at " + code(location), kinds[test],
                                code_block(evidence.failures().expand(failure))));
  }
  return items;
}

}  // namespace

std::string markdown_summary(Evidence& evidence, const Ledger& ledger) {
  const RunIndex last = std::ssize(evidence.runs()) - 1;
  const Run& run = evidence.runs()[last];
  std::vector<std::string> open;
  std::vector<std::string> fixed;
  for (auto fault = ledger.faults.rbegin(); fault != ledger.faults.rend(); ++fault) {
    if (fault->state == FaultState::open) open.push_back(fault_item(evidence, *fault, last));
    if (fault->fixed_run() == last) fixed.push_back(fault_item(evidence, *fault, last));
  }

  std::string text = "## Paretest: ";
  text += run.tests_failed > 0
              ? fmt::format("{} of {} failed", run.tests_failed, counted(run.tests_run, "test"))
              : fmt::format("no failure in {}", counted(run.tests_run, "test"));
  if (run.kind == RunKind::interrupted) text += " before the run was interrupted";
  text += "\n\n" + date_text(run.started_us);
  if (!run.commit.empty()) text += ", commit " + code(run.commit.substr(0, 10));
  if (!run.branch.empty()) text += " on " + code(run.branch);
  if (!run.configuration.empty()) text += ", " + code(run.configuration);
  text += "\n\n" + run_table(run, open.size()) + section("Open faults", open) +
          section("Fixed in this run", fixed) +
          section("Failures", failure_items(evidence, ledger, last));
  return as_utf8(text);
}

}  // namespace paretest
