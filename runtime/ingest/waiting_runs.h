#pragma once

// A run waits in its folder if it was killed, or if its history could not be written. It is never
// given up, however many others wait with it.

#include <string>
#include <vector>

#include "ingest/run_folder.h"

namespace paretest {

/// Saves the verdicts of killed runs from ctest's files, which the current run is about to replace.
void save_abandoned_verdicts(const RunFolder& current);

/// Stores the runs that wait, oldest first. Returns a line for each thing that the user should
/// know.
[[nodiscard]] std::vector<std::string> store_waiting_runs(const RunFolder& current);

}  // namespace paretest
