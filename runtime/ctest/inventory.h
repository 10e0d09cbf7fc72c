#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ctest/launch.h"

namespace paretest {

/// The cases that a launch would run, or nothing if its program did not tell.
using Inventory = std::optional<std::vector<std::string>>;

/// Starts each launch's GoogleTest program, side by side, just far enough to learn its cases.
/// `scratch` is a folder that it may write in.
[[nodiscard]] std::vector<Inventory> list_cases(std::span<const Launch* const> launches,
                                                const fs::path& cmake, const fs::path& scratch);

/// Whether the environment makes GoogleTest programs run other cases than they usually do.
[[nodiscard]] bool environment_chooses_cases();

}  // namespace paretest
