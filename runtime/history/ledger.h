#pragma once

// Groups failures into distinct faults.

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "history/runs.h"

namespace paretest {

/// Stores a run with add_run(), and brings the faults up to date with it.
/// Returns a line for each thing that the run's summary should say about them.
std::vector<std::string> record_run(History& history, const TestNames& names, const Run& run,
                                    std::span<const Result> results,
                                    std::span<const Failure> failures);

/// The faults that count towards the fault objective, numbered from 0, by the tests that
/// revealed them. Each list is ascending.
using RevealedFaults = std::unordered_map<std::string, std::vector<std::uint32_t>>;

[[nodiscard]] RevealedFaults read_revealed_faults(History& history, const TestNames& names);

}  // namespace paretest
