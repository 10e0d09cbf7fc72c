#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "support/files.h"

namespace paretest {

/// The tag that a test program gives itself when PARETEST_LAUNCH (a tag in hexadecimal) is unset.
[[nodiscard]] std::uint64_t command_tag(std::span<const std::string> command);

/// Tells the processes with this tag to leave out `dropped`, and to run the cases of each suite in
/// the order of `ordered`. Cases in neither list run first.
void write_case_plan(const fs::path& run_folder, std::uint64_t launch_tag,
                     std::span<const std::string> ordered, std::span<const std::string> dropped);

}  // namespace paretest
