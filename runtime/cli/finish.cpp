// The hook that ctest calls after its own summary. It never fails, since that would change ctest's
// verdict.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>
#include <unordered_set>

#include "cli/command.h"
#include "cli/hook_output.h"
#include "ctest/cost_data.h"
#include "ingest/ingest.h"
#include "ingest/run_folder.h"
#include "report/summary.h"
#include "support/user_error.h"

namespace paretest {
namespace {

/// Reads ctest's verdicts, and puts its own files back as they would be without a plan.
Verdicts take_verdicts(const RunFolder& folder, const Ticket& ticket) {
  const Microseconds ended_us = now_us();
  const ParentLogs logs(ticket_time(folder.path()));
  Verdicts verdicts{logs.attempts(), ended_us};
  if (ticket.renumbered) {
    std::unordered_map<std::string_view, std::vector<std::size_t>> numbers;
    for (std::size_t index = 0; index < ticket.launches.size(); ++index) {
      numbers[ticket.launches[index].name].push_back(index + 1);
    }
    logs.renumber_failures([&](const std::string& name) { return numbers[name]; });
  }
  const TimesByName times = restore_cost_data(ticket.test_folder, folder.path());
  for (Attempt& attempt : verdicts.attempts) {
    const auto time = times.find(attempt.name);
    // A namesake's time, or the mean of unequal repetitions, would disagree with the log's.
    attempt.exactly_timed = attempt.verdict == AttemptEnd::passed && time != times.end() &&
                            std::abs(time->second - attempt.wall_us) <= 10'000;
    if (attempt.exactly_timed) attempt.wall_us = time->second;
  }
  return verdicts;
}

void keep_for_another_try(const RunFolder& folder, const Verdicts& verdicts) try {
  write_verdicts(folder.path(), verdicts);
} catch (const UserError&) {
  return;  // The build folder's disk is full, but the history may be on another.
}

std::string headline(const Run& run) {
  const std::string took = duration_text(now_us() - run.started_us);
  if (run.budget.empty())
    return fmt::format("recorded {} in {}", counted(run.tests_run, "test"), took);
  return fmt::format("ran {} of {} in {} (budget {}); all of them take about {}", run.tests_run,
                     counted(run.tests_total, "test"), took, run.budget,
                     duration_text(run.full_us));
}

void report_observation(const Ticket& ticket, const Ingested& ingested) {
  const std::unordered_set<Digest> left_out(ticket.left_out.begin(), ticket.left_out.end());
  std::vector<std::string> missed;
  for (const FailedTest& test : ingested.failed) {
    if (left_out.contains(test.place)) missed.push_back(test.name);
  }
  std::ranges::sort(missed);
  const std::size_t total = ingested.run.tests_total;
  say(fmt::format("observing: a budget of {} would have run {} of {}", ticket.observed_budget,
                  total - left_out.size(), counted(total, "test")));
  const std::string failures = counted(ingested.failed.size(), "failing test");
  if (ingested.failed.empty()) {
    say("observing: no test failed, so it would have missed nothing");
  } else if (missed.empty()) {
    say(fmt::format("observing: it would have missed none of {}", failures));
  } else {
    say(fmt::format("observing: it would have missed {} of {}{}: {}", missed.size(), failures,
                    missed.size() == ingested.failed.size() ? ", and passed" : "",
                    some_of(missed)));
  }
}

void summarise(const Ticket& ticket, const Ingested& ingested, const Build& build) {
  const Run& run = ingested.run;
  if (run.tests_run == 0 && run.tests_total == 0) return;
  say(headline(run));
  if (!ticket.observed_budget.empty()) report_observation(ticket, ingested);
  for (const std::string& line : ticket.plan_summary) {
    say(ticket.observed_budget.empty() ? line : "observing: " + line);
  }
  for (const std::string& line : ingested.fault_news) say(line);
  if (!ingested.empty_launches.empty()) {
    say(fmt::format("warning: {} ran no case, as when a filter names one that is gone: {}",
                    counted(ingested.empty_launches.size(), "CTest test"),
                    some_of(ingested.empty_launches)));
  }
  if (ingested.cut_spools > 0) {
    say(
        fmt::format("the recording of {} was cut short, by an early exit or a full disk; the cases "
                    "that it lacks are not taken to have passed",
                    counted(ingested.cut_spools, "CTest test")));
  }
  if (ingested.uncounted_cases > 0 && build.why_uninstrumented.empty()) {
    say(
        fmt::format("no coverage was recorded for {}, which will always count as affected; "
                    "`paretest doctor` says why",
                    counted(ingested.uncounted_cases, "test")));
  }
}

ExitCode run_finish() {
  const RunFolder folder = RunFolder::current();
  std::optional<Ticket> ticket;
  try {
    ticket = read_ticket(folder.path());
    if (!ticket) return ExitCode::success;
    const Verdicts verdicts = take_verdicts(folder, *ticket);
    keep_for_another_try(folder, verdicts);
    const Build build = read_build(folder.build_root(), ticket->build_type);
    const Ingested ingested = ingest(folder.path(), *ticket, verdicts, build, BuildAge::as_tested);
    folder.discard();
    if (!ticket->quiet) summarise(*ticket, ingested, build);
    std::fflush(stdout);
    std::_Exit(0);  // See Ingested::memory.
  } catch (const std::exception& trouble) {
    warn(trouble, "this run waits in the build folder, and the next one will try to store it");
    if (ticket && ticket->renumbered) {
      for (const std::string& line : ticket->plan_summary) say(line);
    }
  }
  return ExitCode::success;
}

}  // namespace

Command finish_command() {
  return {.name = "finish", .run = run_finish};
}

}  // namespace paretest
