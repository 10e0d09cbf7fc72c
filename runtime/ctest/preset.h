#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace paretest {

[[nodiscard]] bool has_presets(const fs::path& folder);

/// The command-line options that say what the test preset `name` says about how tests run: jobs,
/// repeats, timeouts and the like. Its filters are left to ctest.
/// Reads `file` if it is not empty, and otherwise the preset files of `folder`.
[[nodiscard]] std::vector<std::string> preset_arguments(const fs::path& folder,
                                                        const fs::path& file,
                                                        const std::string& name);

}  // namespace paretest
