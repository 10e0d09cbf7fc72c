#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace paretest {

using Json = nlohmann::ordered_json;

/// Prints a command's result on one line. Bytes that are not UTF-8 are replaced.
inline void print_json(const Json& result) {
  fmt::print("{}\n", result.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace paretest
