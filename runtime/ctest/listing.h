#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ctest/invocation.h"
#include "ctest/launch.h"
#include "project/build.h"

namespace paretest {

/// Every test that `invocation` can see, in ctest's order, with its filters applied to `wanted`.
/// Runs no test. `scratch` is a folder that it may write in. Throws UserError if ctest fails.
[[nodiscard]] std::vector<Launch> list_launches(const Invocation& invocation,
                                                const std::string& build_type,
                                                const fs::path& scratch);

/// Likewise for all the tests of a build, in whichever of its folders ctest finds them.
[[nodiscard]] std::vector<Launch> list_all_launches(const Build& build, const fs::path& scratch);

/// Reads the output of `ctest --show-only=json-v1`.
[[nodiscard]] std::vector<Launch> parse_listing(std::string_view output);

}  // namespace paretest
