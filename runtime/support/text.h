#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace paretest {

/// The pieces between separators. An empty text has none, and a final separator adds none.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// `text` without the white space at its ends.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// `text` in lower case and without any white space, for settings in which neither matters.
[[nodiscard]] std::string folded(std::string_view text);

void replace_all(std::string& text, std::string_view from, std::string_view to);

/// Whether all of `text` matches `pattern`, in which only `*` and `?` are special.
[[nodiscard]] bool glob_matches(std::string_view pattern, std::string_view text);

/// The value of an environment variable. Empty if it is unset.
[[nodiscard]] std::string environment_value(const char* name);

}  // namespace paretest
