#pragma once

// The words of the GNU assembler's language.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace paretest::instrument {

/// Assembly that the pass cannot be sure to instrument correctly. The message says why.
class NotUnderstood : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[nodiscard]] inline bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

[[nodiscard]] inline bool is_name_letter(char letter) {
  const char lower = static_cast<char>(letter | 0x20);
  return (lower >= 'a' && lower <= 'z') || is_digit(letter) || letter == '_' || letter == '.' ||
         letter == '$' || static_cast<unsigned char>(letter) >= 0x80;
}

[[nodiscard]] inline std::string_view trim(std::string_view text) {
  const auto is_blank = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r';
  };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Whether `name` is `prefix` followed by a number.
[[nodiscard]] bool is_numbered(std::string_view name, std::string_view prefix);

/// Takes a plain or quoted name from the front of `text`, and returns it without quotes. It is
/// empty if there is none.
std::string_view take_name(std::string_view& text);

/// Takes blanks and a decimal number from the front of `text`. Throws if there is none.
std::uint32_t take_number(std::string_view& text);

/// Takes blanks and a quoted string from the front of `text`, and appends its bytes to `bytes`.
/// Returns false if there is none, or if it does not end.
bool take_string(std::string_view& text, std::string& bytes);

/// Takes the trimmed text before the first `separator` outside quotes, and the separator.
std::string_view take_until(std::string_view& text, char separator);

/// Appends `bytes` as a quoted string.
void append_quoted(std::string& text, std::string_view bytes);

}  // namespace paretest::instrument
