#pragma once

#include <cstdint>
#include <string_view>

namespace paretest {

/// The instructions that a call to an uninstrumented function typically takes, callees included.
[[nodiscard]] std::uint32_t call_weight(std::string_view symbol);

}  // namespace paretest
