#pragma once

#include "recording/code_index.h"
#include "recording/executed_calls.h"

namespace paretest {

/// The functions of `work` in which earlier tests could have sent it down another path, with none
/// of their blocks singled out. `may_vary` is set in place of them if it could be any.
[[nodiscard]] Footprint find_steering(const Footprint& work, ExecutedCalls& calls,
                                      CodeIndex& index);

/// Appends the fingerprints of the functions of `work` that name a mutable global, as opposed to a
/// static that is only initialised.
void add_global_users(const Footprint& work, CodeIndex& index, std::vector<Digest>& users);

}  // namespace paretest
