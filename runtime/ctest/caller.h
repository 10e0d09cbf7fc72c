#pragma once

#include "ctest/invocation.h"

namespace paretest {

/// The folder that a relative path in the environment's `variable` starts from: where the user
/// typed the ctest of `invocation`, or else the `make test`, `ninja test` or `cmake --build` that
/// handed the variable on to it. That ctest must have started this process.
[[nodiscard]] fs::path folder_of_setting(const char* variable, const Invocation& invocation);

}  // namespace paretest
