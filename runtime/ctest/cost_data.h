#pragma once

// ctest keeps each test's mean time in Testing/Temporary/CTestCostData.txt, and under -j starts the
// longest first. Paretest sets that file aside for the run: then the one that ctest writes holds
// this run's exact times, and the made-up costs that order a plan never reach the means.

#include <string>
#include <unordered_map>

#include "support/files.h"
#include "support/units.h"

namespace paretest {

using TimesByName = std::unordered_map<std::string, Microseconds>;

/// Moves the file of `test_folder` into `run_folder`. With `keep_order`, leaves a copy from which
/// ctest takes its usual order, but no weight for its means.
void set_cost_data_aside(const fs::path& test_folder, const fs::path& run_folder, bool keep_order);

/// Returns the time of each test that passed in this run. Puts the file back, with those times
/// averaged in as ctest would have done.
TimesByName restore_cost_data(const fs::path& test_folder, const fs::path& run_folder);

}  // namespace paretest
