#pragma once

// Joins what the listener saw inside test processes with what ctest made of them. ctest has the
// last word: a process can fail after all its cases passed, and WILL_FAIL turns verdicts round.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "history/outcome.h"
#include "ingest/ticket.h"
#include "recording/assemble.h"

namespace paretest {

/// One execution of one test.
struct Observation {
  std::string test;
  Outcome outcome = Outcome::passed;
  std::string message;
  std::string location;
  bool timed = false;         ///< It ran, so the times below mean something.
  bool shares_blame = false;  ///< Its launch failed, and any of its tests may be the cause.
  bool in_doubt = false;      ///< It passed, but another's failure could hide a leak or the like.
  bool is_suspect = false;    ///< In doubt, and a sanitizer reported something on the way out.
  Microseconds wall_us = 0;   ///< Without the time that it spent waiting for a processor.
  Microseconds cpu_us = 0;
  Microseconds suite_us = 0;
  CaseRecording recorded;  ///< Has no program unless the listener saw it.
};

/// One attempt at a launch.
struct LaunchAttempt {
  std::vector<Observation> observations;
  bool judged = false;  ///< ctest gave it a verdict. If not, a pass in it may yet have failed.
  bool matched_nothing = false;  ///< GoogleTest passed, since its filter left it no case to run.
  Microseconds wall_us = 0;
  Microseconds cpu_us = 0;                  ///< Of its recorded processes.
  Microseconds queued_us = 0;               ///< How long those waited for a processor.
  std::optional<Microseconds> overhead_us;  ///< Outside its cases and suites, where known.
  /// The tests that it holds, run or not. Nothing if it ended too early to tell.
  std::optional<std::vector<std::string>> inventory;
};

struct LaunchEvidence {
  const TicketLaunch* launch = nullptr;
  std::vector<Attempt> attempts;
  std::vector<Trace> traces;
};

/// Sorts attempts and traces by launch, and leaves out the launches that have neither.
[[nodiscard]] std::vector<LaunchEvidence> gather_evidence(const Ticket& ticket,
                                                          std::span<const Attempt> attempts,
                                                          std::vector<Trace> traces);

/// The attempts at a launch, in order. `recordings` has one entry for each trace, and in that one
/// for each case. `known_tests` take the blame if the launch fails before any case starts.
[[nodiscard]] std::vector<LaunchAttempt> observe(const LaunchEvidence& evidence,
                                                 std::span<std::vector<CaseRecording>> recordings,
                                                 std::span<const std::string> known_tests,
                                                 const Build& build, bool run_was_interrupted);

}  // namespace paretest
