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

/// What has become of work that a test once inherited from an earlier one.
enum class Legacy {
  unchanged,
  superseded,  ///< It has changed, and the test's new recording holds the new version.
  stale,       ///< It has changed, and the case that does it was left out.
};

struct StateUpdate {
  Microseconds run_started_us = 0;
  double pace = 1;
  bool unusual_cases = false;  ///< As in the ticket.
  std::function<Digest(const std::string& test)> declared_inputs;
  std::function<Legacy(const Recording& inherited, const Recording& now)> legacy_of;
  std::function<void(const Recording& before, Recording& now)> reuse = [](auto&, auto&) {};
};

/// Brings a launch's state up to date with its last attempt of a run.
///
/// A test's recording is replaced only by one of a judged execution. So a test that was left out,
/// skipped or interrupted is still compared with what it last ran, and stays affected.
void update_state(LaunchState& state, const TicketLaunch& launch, const LaunchAttempt& attempt,
                  const StateUpdate& update);

}  // namespace paretest
