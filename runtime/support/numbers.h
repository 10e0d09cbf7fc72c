#pragma once

// Numbers as users type them.

#include <fmt/core.h>

#include <charconv>
#include <optional>
#include <string_view>
#include <type_traits>

#include "support/user_error.h"

namespace paretest {

/// Empty unless all of `text` is a number that `Number` can hold.
template <typename Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Throws UserError, naming `option`, unless `value` is from `least` to `most`.
template <typename Number>
void check_range(std::string_view option, Number value, std::type_identity_t<Number> least,
                 std::type_identity_t<Number> most) {
  if (value >= least && value <= most) return;
  throw UserError{ExitCode::usage, fmt::format("{} {} is out of range", option, value),
                  fmt::format("give a number from {} to {}", least, most)};
}

}  // namespace paretest
