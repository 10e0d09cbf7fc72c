#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace paretest {

/// The counters of one lane that a process never drained.
struct LeftCounts {
  std::uint64_t module_key = 0;
  bool in_static = false;
  std::string packed;  ///< As in PackedCounts.
};

/// Reads the counter file of a process that did not exit cleanly, and leaves the file as it is.
/// Gives nothing if it is missing or damaged, or if the process noted that it had lost data.
[[nodiscard]] std::optional<std::vector<LeftCounts>> read_counter_file(const fs::path& path);

}  // namespace paretest
