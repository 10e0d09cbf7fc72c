#pragma once

#include <functional>
#include <unordered_map>

#include "history/suite_state.h"
#include "ingest/observation.h"
#include "planning/timing.h"

namespace paretest {

/// Tells `meter` how long an attempt took over work that `stored` has times for.
void measure_pace(const LaunchState& stored, const LaunchAttempt& attempt, PaceMeter& meter);

/// Most footprints come out as they did last time, and those that are stored need no encoding.
class FootprintReuser {
 public:
  /// Gives `now` those footprints of `before` that equal its own.
  void reuse(const Recording& before, Recording& now);

 private:
  std::unordered_map<SharedFootprint, SharedFootprint> choices_;
};

struct StateUpdate {
  Microseconds run_started_us = 0;
  double pace = 1;
  bool unusual_cases = false;  ///< As in the ticket.
  std::function<Digest(const std::string& test)> declared_inputs;
  /// As in inheritance.h.
  std::function<void(const Recording& before, CaseRecording& now)> carry_inheritance;
};

/// Whether the attempt shows that known cases have changed places. update_state() then needs the
/// recordings of those that did not run, too.
[[nodiscard]] bool is_reordered(const LaunchState& state, const LaunchAttempt& attempt);

/// Brings a launch's state up to date with its last attempt of a run.
///
/// A test's recording is replaced only by one of a judged execution. So a test that was left out,
/// skipped or interrupted is still compared with what it last ran, and stays affected.
void update_state(LaunchState& state, const TicketLaunch& launch, const LaunchAttempt& attempt,
                  const StateUpdate& update, FootprintReuser& reuser);

}  // namespace paretest
