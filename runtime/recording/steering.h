#pragma once

#include "recording/code_index.h"
#include "recording/executed_calls.h"

namespace paretest {

/// Where the tests before one could have sent it down another path.
struct Steering {
  /// With none of their blocks singled out. `may_vary` is set in place of them if it could be any.
  Footprint functions;
  bool touches_globals = false;  ///< Mutable ones, as opposed to statics that are only initialised.
};

[[nodiscard]] Steering find_steering(const Footprint& work, ExecutedCalls& calls, CodeIndex& index);

}  // namespace paretest
