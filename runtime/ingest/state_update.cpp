#include "ingest/state_update.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "planning/case_order.h"

namespace paretest {
namespace {

// A test whose instructions move by more than this share has become a different piece of work.
constexpr double same_work_tolerance = 0.1;

/// One observation for each test. A case runs many times in an attempt under --gtest_repeat, and
/// the sum of those is kept in `sums`.
std::vector<const Observation*> by_test(const LaunchAttempt& attempt,
                                        std::deque<Observation>& sums) {
  std::vector<const Observation*> merged;
  std::unordered_map<std::string_view, std::pair<std::size_t, Observation*>> earlier;
  earlier.reserve(attempt.observations.size());
  for (const Observation& seen : attempt.observations) {
    const auto [entry, added] = earlier.try_emplace(seen.test, merged.size(), nullptr);
    if (added) {
      merged.push_back(&seen);
      continue;
    }
    auto& [position, own_sum] = entry->second;
    if (own_sum == nullptr) merged[position] = own_sum = &sums.emplace_back(*merged[position]);
    Observation& sum = *own_sum;
    if (sum.outcome == Outcome::skipped || is_failure(seen.outcome)) sum.outcome = seen.outcome;
    sum.wall_us += seen.wall_us;
    sum.cpu_us += seen.cpu_us;
    std::optional<Instructions>& instructions = sum.recorded.instructions;
    if (instructions) *instructions += seen.recorded.instructions.value_or(0);
    std::vector<Part>& parts = sum.recorded.recording.parts;
    for (const Part& part : seen.recorded.recording.parts) {
      const auto same = [&](const Part& other) { return other.footprint == part.footprint; };
      if (std::ranges::none_of(parts, same)) parts.push_back(part);
    }
  }
  return merged;
}

/// How much more work a test did than when its state was stored. 1 if that is not known.
double growth(const TestState& test, const Observation& seen) {
  const Instructions before = test.instructions.value_or(0);
  const Instructions now = seen.recorded.instructions.value_or(0);
  return before == 0 || now == 0 ? 1 : static_cast<double>(now) / static_cast<double>(before);
}

Microseconds unpaced(Microseconds measured_us, double pace) {
  return std::llround(static_cast<double>(measured_us) / pace);
}

void update_times(TestState& test, const Observation& seen, bool is_new, double pace) {
  const bool comparable = !is_new && test.outcome == Outcome::passed &&
                          std::abs(growth(test, seen) - 1) <= same_work_tolerance;
  const auto smooth = [&](Microseconds& stored, Microseconds measured) {
    stored = comparable ? (stored + measured) / 2 : measured;
  };
  // A failure can cut a test short, and it will take its usual time once it is mended.
  if (seen.outcome != Outcome::passed && !is_new && seen.wall_us < test.cpu_us + test.wait_us)
    return;
  const Microseconds cpu_us = std::min(seen.cpu_us, seen.wall_us);
  smooth(test.cpu_us, unpaced(cpu_us, pace));
  smooth(test.wait_us, seen.wall_us - cpu_us);
  smooth(test.suite_us, seen.suite_us);
}

void update_test(TestState& test, const Observation& seen, bool is_new, const TicketLaunch& launch,
                 const StateUpdate& update) {
  // A run that is stored late must not undo a newer one.
  if (test.judged_us > update.run_started_us) return;
  test.last_run_us = std::max(test.last_run_us, update.run_started_us);
  if (seen.outcome == Outcome::skipped && !is_new && test.outcome != Outcome::skipped) return;
  // A pass in doubt leaves it as affected as it was, until its launch passes.
  if (seen.timed && !(seen.in_doubt && !is_new && test.outcome == Outcome::passed)) {
    update_times(test, seen, is_new, update.pace);
    test.instructions = seen.recorded.instructions;
    test.recording = seen.recorded.recording;
    test.command = launch.identity.command;
    test.declared_inputs = update.declared_inputs(test.name);
  }
  // Its recording says nothing of this failure, so a later pass on it is no sign of a flake.
  if (seen.shares_blame || seen.is_suspect) test.command = 0;
  test.outcome = seen.outcome;
  if (seen.outcome != Outcome::skipped) test.judged_us = update.run_started_us;
}

/// Notes the tests that the launch holds, and forgets the others.
void apply_inventory(LaunchState& state, const TicketLaunch& launch, const LaunchAttempt& attempt) {
  state.cases.clear();
  state.cases_us = state.last_run_us;
  std::unordered_set<std::string_view> held;
  for (const std::string& name : *attempt.inventory) {
    if (held.insert(name).second) state.cases.push_back(digest_of(name));
  }
  std::erase_if(state.tests, [&](const TestState& test) { return !held.contains(test.name); });
  if (attempt.observations.empty()) return;
  if (const auto& program = attempt.observations[0].recorded.recording.program) {
    state.listed = listing_digest(*program, launch.identity.command);
  }
}

/// It lasts until a test of `state` moves.
std::unordered_map<std::string_view, std::size_t> positions_in(const LaunchState& state) {
  std::unordered_map<std::string_view, std::size_t> positions;
  positions.reserve(state.tests.size());
  for (const TestState& test : state.tests) positions.emplace(test.name, positions.size());
  return positions;
}

std::vector<Digest> digests_of(std::span<const std::string> names) {
  std::vector<Digest> digests;
  digests.reserve(names.size());
  for (const std::string& name : names) digests.push_back(digest_of(name));
  return digests;
}

/// Whether some cases were left out, or ran in another order than their own.
bool is_partial(std::span<const Observation* const> observations, const LaunchAttempt& attempt) {
  if (!attempt.inventory) return false;
  const std::vector<std::string>& cases = *attempt.inventory;
  return observations.size() < cases.size() ||
         !std::ranges::equal(observations.first(cases.size()), cases, {}, &Observation::test);
}

/// If so, the old order must stay in the history, since that is what keeps the case affected.
bool leaves_out_a_displaced_case(const LaunchState& state, const LaunchAttempt& attempt) {
  if (!is_reordered(state, attempt)) return false;
  const std::vector<std::string>& cases = *attempt.inventory;
  const auto positions = positions_in(state);
  const auto inherits = [&](std::size_t position) {
    const auto known = positions.find(cases[position]);
    return known != positions.end() && inherits_state(state.tests[known->second].recording);
  };
  std::unordered_set<std::string_view> ran;
  for (const Observation& seen : attempt.observations) ran.insert(seen.test);
  return std::ranges::any_of(displaced_cases(digests_of(cases), state.cases, inherits),
                             [&](std::size_t position) { return !ran.contains(cases[position]); });
}

}  // namespace

void FootprintReuser::reuse(const Recording& before, Recording& now) {
  for (std::size_t part = 0; part < std::min(before.parts.size(), now.parts.size()); ++part) {
    SharedFootprint& fresh = now.parts[part].footprint;
    const SharedFootprint& stored = before.parts[part].footprint;
    const auto [entry, added] = choices_.try_emplace(fresh);
    if (added) entry->second = *fresh == *stored ? stored : fresh;
    fresh = entry->second;
  }
}

void measure_pace(const LaunchState& stored, const LaunchAttempt& attempt, PaceMeter& meter) {
  // A process that ran fewer cases has less to tidy up, on any machine.
  if (attempt.overhead_us && attempt.observations.size() >= stored.tests.size()) {
    meter.add(static_cast<double>(stored.overhead_us), *attempt.overhead_us);
  }
  const auto positions = positions_in(stored);
  std::deque<Observation> sums;
  for (const Observation* observation : by_test(attempt, sums)) {
    const Observation& seen = *observation;
    const auto position = positions.find(seen.test);
    if (position == positions.end() || seen.outcome != Outcome::passed) continue;
    const TestState& test = stored.tests[position->second];
    if (test.outcome != Outcome::passed) continue;
    meter.add(static_cast<double>(test.cpu_us) * growth(test, seen),
              std::min(seen.cpu_us, seen.wall_us));
  }
}

bool is_reordered(const LaunchState& state, const LaunchAttempt& attempt) {
  const auto any = [](std::size_t) { return true; };
  return attempt.inventory &&
         !displaced_cases(digests_of(*attempt.inventory), state.cases, any).empty();
}

void update_state(LaunchState& state, const TicketLaunch& launch, const LaunchAttempt& attempt,
                  const StateUpdate& update, FootprintReuser& reuser) {
  if (attempt.overhead_us) {
    const Microseconds measured_us = unpaced(*attempt.overhead_us, update.pace);
    const bool comparable = state.overhead_us > 0 && measured_us > 0;
    state.overhead_us = comparable ? (state.overhead_us + measured_us) / 2 : measured_us;
  }
  std::deque<Observation> sums;
  const std::vector<const Observation*> observations = by_test(attempt, sums);
  const auto positions = positions_in(state);
  std::vector<TestState> new_tests;
  const bool lacks_company = update.unusual_cases || is_partial(observations, attempt);
  const bool keeps_old_cases =
      update.unusual_cases || !attempt.judged || leaves_out_a_displaced_case(state, attempt);
  for (const Observation* observation : observations) {
    if (!attempt.judged && !is_failure(observation->outcome)) continue;
    Observation seen = *observation;
    const auto position = positions.find(seen.test);
    const bool is_new = position == positions.end();
    TestState& test =
        is_new ? new_tests.emplace_back(TestState{seen.test}) : state.tests[position->second];
    if (lacks_company) update.carry_inheritance(test.recording, seen.recorded);
    reuser.reuse(test.recording, seen.recorded.recording);
    update_test(test, seen, is_new, launch, update);
  }
  std::ranges::move(new_tests, std::back_inserter(state.tests));
  if (state.last_run_us > update.run_started_us) return;
  state.key = launch.identity.key;
  state.name = launch.name;
  state.last_run_us = update.run_started_us;
  state.listed = 0;
  if (attempt.inventory && !keeps_old_cases) apply_inventory(state, launch, attempt);
}

}  // namespace paretest
