#pragma once

// Predicts the time that Paretest itself adds to a budgeted ctest command.
//
// Planning costs the same whatever it chooses, but storing does not: it reads each program that
// ran, rewrites each launch, and packs what each case executed. If the last runs' time were taken
// for the next, a short run would make room for a long one and the budget would swing about. So
// storing is charged to the tests, by the sizes of these things, at a rate that makes the same sum
// come true for the last runs.

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "history/runs.h"
#include "recording/recording.h"

namespace paretest {

struct Suite;

/// What storing the results of one program takes.
struct StoringCost {
  Microseconds program_us = 0;  ///< Once, if any of its tests runs.
  Microseconds launch_us = 0;   ///< For each of its launches that runs.
  Microseconds test_us = 0;
};

struct OwnTime {
  Microseconds fixed_us = 0;              ///< What does not depend on the choice of tests.
  Microseconds fixed_after_build_us = 0;  ///< The same, as if something had just been linked.
  /// Launches that start no recorded program count as one more.
  std::vector<StoringCost> programs;
  std::vector<std::uint32_t> program_of_launch;
};

/// A run, and how many tests of each executable it stored. "" stands for tests that are no case.
struct StoredRun {
  Microseconds finish_us = 0;
  std::map<std::string, std::size_t, std::less<>> tests;
};

/// The latest of `runs` that tell what storing a budgeted run takes.
[[nodiscard]] std::vector<StoredRun> read_stored_runs(History& history, const TestNames& names,
                                                      std::span<const Run> runs);

/// The number of functions in a recorded program, or 0 if it cannot be read.
using ProgramSize = std::function<std::size_t(const ProgramVersion&)>;

[[nodiscard]] OwnTime predict_own_time(const Suite& suite, std::span<const StoredRun> stored,
                                       const ProgramSize& size_of);

}  // namespace paretest
