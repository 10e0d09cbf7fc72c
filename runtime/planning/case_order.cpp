#include "planning/case_order.h"

#include <algorithm>

#include "support/digest_map.h"

namespace paretest {
namespace {

/// The latest runs of some cases that touch globals.
class LatestWriters {
 public:
  void add(const TestState& state) {
    if (!touches_globals(state.recording)) return;
    Microseconds& latest_us = state.recording.parts.front().footprint->inputs.empty()
                                  ? by_program_[state.recording.program->digest]
                                  : with_inputs_us_;
    latest_us = std::max(latest_us, state.judged_us);
  }

  /// Whether one has run since this case did, on code or files that may not have been the same.
  [[nodiscard]] bool have_left_behind(const TestState& state) const {
    return with_inputs_us_ > state.judged_us ||
           std::ranges::any_of(by_program_, [&](const auto& entry) {
             const auto& [digest, latest_us] = entry;
             return latest_us > state.judged_us &&
                    (digest == 0 || digest != state.recording.program->digest);
           });
  }

 private:
  std::unordered_map<Digest, Microseconds> by_program_;
  Microseconds with_inputs_us_ = 0;
};

void raise_unplaced(std::span<Test> tests) {
  bool follows_change = false;
  LatestWriters writers;
  for (Test& test : tests) {
    if (test.state != nullptr && has_role(test.state->recording, Role::unplaced) &&
        (follows_change || writers.have_left_behind(*test.state))) {
      test.change.raise_to(
          Reach::indirect,
          "may share state with a changed test, and has yet to run with all those before it");
    }
    follows_change |= test.change.reach >= Reach::indirect;
    if (test.state != nullptr) writers.add(*test.state);
  }
}

}  // namespace

std::vector<std::size_t> displaced_cases(std::span<const Digest> order,
                                         std::span<const Digest> recorded_order,
                                         const std::function<bool(std::size_t)>& inherits) {
  if (std::ranges::equal(order, recorded_order)) return {};
  DigestMap old_positions(recorded_order.size());
  for (std::uint32_t position = 0; position < recorded_order.size(); ++position) {
    old_positions.emplace(recorded_order[position], position);
  }
  std::vector<std::size_t> known;
  std::vector<std::uint32_t> before;
  for (std::size_t position = 0; position < order.size(); ++position) {
    const std::uint32_t old_position = old_positions.find(order[position]);
    if (old_position == DigestMap::absent) continue;
    known.push_back(position);
    before.push_back(old_position);
  }
  // Cuts them into the shortest stretches such that no case has passed one of another stretch.
  std::vector<std::uint32_t> sorted = before;
  std::ranges::sort(sorted);
  std::vector<std::size_t> displaced;
  std::uint32_t latest = 0;
  for (std::size_t begin = 0, end = 1; end <= known.size(); ++end) {
    latest = std::max(latest, before[end - 1]);
    if (latest != sorted[end - 1]) continue;
    const auto stretch = std::span(known).subspan(begin, end - begin);
    begin = end;
    if ((stretch.size() > 1 || !displaced.empty()) && std::ranges::any_of(stretch, inherits)) {
      displaced.append_range(stretch);
    }
  }
  return displaced;
}

void spread_through_case_order(std::span<Test> tests, std::span<const Digest> recorded_order) {
  if (tests.size() < 2) return;
  std::vector<Digest> order;
  order.reserve(tests.size());
  for (const Test& test : tests) order.push_back(digest_of(test.name));
  const auto inherits = [&](std::size_t position) { return tests[position].inherits_state(); };
  for (const std::size_t position : displaced_cases(order, recorded_order, inherits)) {
    tests[position].change.raise_to(Reach::indirect,
                                    "is among cases that share state and have changed places");
  }
  raise_unplaced(tests);
}

}  // namespace paretest
