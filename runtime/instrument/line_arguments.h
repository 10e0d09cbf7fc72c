#pragma once

#include <cstdint>
#include <vector>

#include "instrument/assembly.h"

namespace paretest::instrument {

/// The instructions of a routine that only pass __LINE__ to assert, GoogleTest or GoogleMock, in
/// order. A digest leaves their numbers out, or a comment would change every function below it.
[[nodiscard]] std::vector<std::uint32_t> find_line_arguments(const Assembly& assembly,
                                                             std::size_t routine);

}  // namespace paretest::instrument
