#pragma once

#include "recording/code_index.h"
#include "recording/executed_calls.h"

namespace paretest {

/// The functions of `work` in which the tests before it could have sent it down another path, with
/// none of their blocks singled out. `may_vary` is set in place of them if that could be any.
[[nodiscard]] Footprint steered_functions(const Footprint& work, ExecutedCalls& calls,
                                          CodeIndex& index);

}  // namespace paretest
