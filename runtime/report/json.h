#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace paretest {

using Json = nlohmann::ordered_json;

/// `value` on one line. Bytes that are not UTF-8 are replaced.
[[nodiscard]] inline std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace paretest
