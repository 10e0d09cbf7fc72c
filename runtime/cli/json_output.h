#pragma once

#include <fmt/core.h>

#include "report/json.h"

namespace paretest {

/// Prints a command's result.
inline void print_json(const Json& result) {
  fmt::print("{}\n", json_text(result));
}

}  // namespace paretest
