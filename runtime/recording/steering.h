#pragma once

#include "recording/code_index.h"
#include "recording/executed_calls.h"

namespace paretest {

/// Where the tests before one could have sent it down another path.
struct Steering {
  /// With none of their blocks singled out. `may_vary` is set in place of them if it could be any.
  Footprint functions;
  /// The fingerprints of the functions that name a mutable global, as opposed to a static that is
  /// only initialised.
  std::vector<Digest> global_users;
};

[[nodiscard]] Steering find_steering(const Footprint& work, ExecutedCalls& calls, CodeIndex& index);

}  // namespace paretest
