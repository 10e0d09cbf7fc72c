#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace paretest {

[[nodiscard]] inline bool starts_with_any(std::string_view text,
                                          std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return text.starts_with(prefix); });
}

/// Whether `path` is `folder` or lies below it, going by their text alone.
[[nodiscard]] inline bool lies_in(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace paretest
