#include "ingest/observation.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace paretest {
namespace {

constexpr Microseconds log_resolution_us = 10'000;

Outcome outcome_of(const Attempt& attempt, const TicketLaunch& launch) {
  switch (attempt.verdict) {
    case AttemptEnd::passed:
      return Outcome::passed;
    case AttemptEnd::skipped:
      return Outcome::skipped;
    case AttemptEnd::not_run:
      return Outcome::not_run;
    case AttemptEnd::failed:
      break;
  }
  const bool timed_out =
      launch.timeout_us > 0 && attempt.wall_us + log_resolution_us > launch.timeout_us;
  return timed_out ? Outcome::timed_out : Outcome::failed;
}

/// How a case ended, given how its launch did.
Outcome outcome_of(CaseEnd end, Outcome launch) {
  switch (end) {
    case CaseEnd::passed:
      return Outcome::passed;
    case CaseEnd::failed:
      return Outcome::failed;
    case CaseEnd::skipped:
      return Outcome::skipped;
    case CaseEnd::unfinished:
      break;
  }
  return launch == Outcome::failed ? Outcome::crashed : launch;
}

std::string executable_of(const Trace& trace, const TicketLaunch& launch, const Build& build) {
  if (!launch.identity.executable.empty() || trace.modules.empty())
    return launch.identity.executable;
  const Target* target = build.target_at(trace.modules[0].path);
  return target != nullptr ? target->name : trace.modules[0].path.filename().string();
}

/// Adds the cases of one process. Returns the time that they and their suites took.
Microseconds add_cases(LaunchAttempt& result, const Trace& trace,
                       std::span<CaseRecording> recordings, const std::string& executable,
                       Outcome launch_outcome, const Build& build) {
  Microseconds inside_us = 0;
  for (const SuiteTrace& suite : trace.suites) inside_us += suite.wall_us - suite.queued_us;
  for (std::size_t index = 0; index < trace.cases.size(); ++index) {
    const CaseTrace& ran = trace.cases[index];
    const SuiteTrace& suite = trace.suites.at(ran.suite);
    Observation seen{.test = test_name(executable, ran.name),
                     .outcome = outcome_of(ran.end, launch_outcome),
                     .message = ran.message,
                     .location = shown_path(build.portable(ran.location)),
                     .timed = true,
                     .wall_us = ran.wall_us - ran.queued_us,
                     .cpu_us = ran.cpu_us,
                     .suite_us = suite.wall_us - suite.queued_us,
                     .recorded = std::move(recordings[index])};
    if (ran.end == CaseEnd::unfinished) {
      seen.wall_us = std::max(ran.wall_us, result.wall_us - trace.wall_us);
    }
    const std::string& around = suite.failure.empty() ? trace.failure : suite.failure;
    if (!around.empty() && !is_failure(seen.outcome)) {
      seen.outcome = Outcome::failed;
      seen.message = around;
    }
    inside_us += seen.wall_us;
    result.observations.push_back(std::move(seen));
  }
  if (trace.finished || !trace.cases.empty()) {
    if (!result.inventory) result.inventory.emplace();
    for (const std::string& name : trace.inventory) {
      result.inventory->push_back(test_name(executable, name));
    }
  }
  return inside_us;
}

/// For a launch in which no case was seen: the launch is a test itself, or else its tests share
/// its failure.
void add_stand_ins(LaunchAttempt& result, const TicketLaunch& launch,
                   std::span<const std::string> known_tests, Outcome outcome) {
  const std::string& only = launch.identity.only_test;
  const std::string& own_name = only.empty() ? launch.name : only;
  const bool went_well = outcome == Outcome::passed || outcome == Outcome::skipped;
  result.matched_nothing =
      outcome == Outcome::passed && result.inventory && result.inventory->empty();
  if (result.inventory && !result.inventory->empty()) {
    if (went_well) return;
    for (const std::string& name : *result.inventory)
      result.observations.push_back({name, outcome});
  } else if (!went_well && !known_tests.empty() && known_tests[0] != launch.name) {
    for (const std::string& name : known_tests) result.observations.push_back({name, outcome});
  } else {
    // A case that is no longer there has not passed.
    const bool is_gone = result.matched_nothing && !only.empty();
    result.observations.push_back({.test = own_name,
                                   .outcome = is_gone ? Outcome::skipped : outcome,
                                   .timed = went_well || is_failure(outcome),
                                   .wall_us = result.wall_us});
    result.inventory = {own_name};
    result.overhead_us = 0;
  }
}

/// Makes the outcomes of cases agree with ctest's verdict on their launch.
void apply_verdict(LaunchAttempt& result, const Attempt& attempt, const TicketLaunch& launch,
                   Outcome outcome) {
  const bool explained = std::ranges::any_of(
      result.observations, [](const Observation& seen) { return is_failure(seen.outcome); });
  const bool sanitizer_spoke_last = attempt.output.contains("byte(s) leaked in") ||
                                    attempt.output.contains("ThreadSanitizer: reported");
  for (Observation& seen : result.observations) {
    if (launch.own_verdict || (is_failure(outcome) && !explained)) {
      seen.outcome = outcome;
      seen.shares_blame = is_failure(outcome) && result.observations.size() > 1;
    }
    seen.in_doubt = is_failure(outcome) && seen.outcome == Outcome::passed;
    seen.is_suspect = seen.in_doubt && sanitizer_spoke_last;
    if (!seen.timed) seen.shares_blame = is_failure(outcome);
    if (seen.outcome != Outcome::passed && seen.message.empty()) seen.message = attempt.output;
  }
}

}  // namespace

std::vector<LaunchEvidence> gather_evidence(const Ticket& ticket, std::span<const Attempt> attempts,
                                            std::vector<Trace> traces) {
  std::unordered_map<std::string_view, std::map<std::size_t, std::vector<Attempt>>> by_name;
  for (const Attempt& attempt : attempts) by_name[attempt.name][attempt.number].push_back(attempt);
  std::unordered_map<std::uint64_t, std::vector<Trace>> by_tag;
  for (Trace& trace : traces) by_tag[trace.launch_tag].push_back(std::move(trace));

  std::vector<LaunchEvidence> gathered;
  for (const TicketLaunch& launch : ticket.launches) {
    if (!launch.wanted) continue;
    LaunchEvidence evidence{&launch};
    // Launches of one name take its attempts in the order of their numbers.
    if (auto named = by_name.find(launch.name); named != by_name.end() && !named->second.empty()) {
      evidence.attempts = std::move(named->second.extract(named->second.begin()).mapped());
    }
    if (auto tagged = by_tag.find(launch.identity.tag);
        tagged != by_tag.end() && tagged->first != 0) {
      evidence.traces = std::move(tagged->second);
    }
    if (!evidence.attempts.empty() || !evidence.traces.empty()) {
      gathered.push_back(std::move(evidence));
    }
  }
  return gathered;
}

std::vector<LaunchAttempt> observe(const LaunchEvidence& evidence,
                                   std::span<std::vector<CaseRecording>> recordings,
                                   std::span<const std::string> known_tests, const Build& build,
                                   bool run_was_interrupted) {
  const TicketLaunch& launch = *evidence.launch;
  const std::size_t trace_count = evidence.traces.size();
  // A wrapper can start several processes in each attempt. One that ctest had not yet judged when
  // it was stopped is an attempt more.
  std::size_t attempt_count = std::max<std::size_t>(1, evidence.attempts.size());
  if (run_was_interrupted && !launch.identity.executable.empty()) {
    attempt_count = std::max(attempt_count, trace_count);
  }
  const std::size_t traces_each = (trace_count + attempt_count - 1) / attempt_count;

  std::vector<LaunchAttempt> results;
  for (std::size_t index = 0; index < attempt_count; ++index) {
    const Attempt* attempt = index < evidence.attempts.size() ? &evidence.attempts[index] : nullptr;
    // The signal that stopped ctest also stopped its tests, and it may have logged that.
    if (attempt != nullptr && run_was_interrupted && attempt->verdict == AttemptEnd::failed) {
      attempt = nullptr;
    }
    if (attempt == nullptr && launch.own_verdict) continue;
    const Outcome outcome =
        attempt != nullptr ? outcome_of(*attempt, launch) : Outcome::interrupted;
    LaunchAttempt& result = results.emplace_back(
        LaunchAttempt{.judged = attempt != nullptr, .wall_us = attempt ? attempt->wall_us : 0});

    Microseconds inside_us = 0;
    Microseconds traced_us = 0;
    for (std::size_t trace = index * traces_each;
         trace < std::min(trace_count, (index + 1) * traces_each); ++trace) {
      const std::string executable = executable_of(evidence.traces[trace], launch, build);
      inside_us +=
          add_cases(result, evidence.traces[trace], recordings[trace], executable, outcome, build);
      traced_us += evidence.traces[trace].wall_us;
      result.cpu_us += evidence.traces[trace].cpu_us;
      result.queued_us += evidence.traces[trace].queued_us;
    }
    result.wall_us = std::max(result.wall_us, traced_us);
    if (attempt != nullptr && attempt->exactly_timed && !result.observations.empty()) {
      // Exiting, and ctest's noticing it, queue for a processor as much as the rest did.
      const double busy_share = static_cast<double>(result.cpu_us + 1) /
                                static_cast<double>(result.cpu_us + result.queued_us + 1);
      const auto untraced_us =
          static_cast<Microseconds>(static_cast<double>(result.wall_us - traced_us) * busy_share);
      result.overhead_us =
          std::max<Microseconds>(0, traced_us + untraced_us - result.queued_us - inside_us);
    }
    if (result.observations.empty()) add_stand_ins(result, launch, known_tests, outcome);
    if (attempt != nullptr) apply_verdict(result, *attempt, launch, outcome);
  }
  return results;
}

}  // namespace paretest
