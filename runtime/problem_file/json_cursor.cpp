#include "problem_file/json_cursor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace paretest {

JsonCursor::JsonCursor(std::string_view text)
    : begin_(text.data()), next_(begin_), end_(begin_ + text.size()) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) next_ += byte_order_mark.size();
}

std::string JsonCursor::text() {
  if (!at('"')) fail("expected text in double quotes");
  const std::string_view quoted = next_value();
  const bool plain = std::ranges::all_of(quoted, [](unsigned char letter) {
    return letter >= ' ' && letter <= '~' && letter != '\\';
  });
  if (plain) {
    next_ += quoted.size();
    return std::string(quoted.substr(1, quoted.size() - 2));
  }
  const auto value = nlohmann::json::parse(quoted, nullptr, false);
  if (!value.is_string()) fail("a text is not UTF-8, or has a bad escape or a control character");
  next_ += quoted.size();
  return value.get<std::string>();
}

std::string JsonCursor::skip() {
  constexpr std::size_t shown_size = 40;
  const std::string_view value = next_value();
  if (!nlohmann::json::accept(value)) fail("expected a JSON value");
  next_ += value.size();
  std::string shown(value.substr(0, shown_size));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, ' ');
  return value.size() > shown_size ? shown + "..." : shown;
}

void JsonCursor::expect_end() {
  next_ = std::find_if_not(next_, end_, is_space);
  if (next_ != end_) fail("more text follows the closing brace");
}

void JsonCursor::expect(char letter) {
  if (take(letter)) return;
  const bool closes = letter == ']' || letter == '}';
  fail(fmt::format("expected {}'{}'", closes ? "',' or " : "", letter));
}

/// The extent of the next value, found by matching quotes and brackets. It may not be valid.
std::string_view JsonCursor::next_value() {
  peek();
  std::size_t depth = 0;
  bool quoted = false;
  bool escaped = false;
  for (const char* end = next_; end != end_; ++end) {
    const char letter = *end;
    if (quoted) {
      quoted = escaped || letter != '"';
      escaped = !escaped && letter == '\\';
      if (!quoted && depth == 0) return {next_, end + 1};
    } else if (letter == '"') {
      quoted = true;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      if (depth == 0) return {next_, end};
      if (--depth == 0) return {next_, end + 1};
    } else if (depth == 0 && (letter == ',' || is_space(letter))) {
      return {next_, end};
    }
  }
  next_ = end_;
  fail("the file ends early");
}

std::optional<std::int64_t> JsonCursor::unusual_whole_number(std::int64_t least,
                                                             std::int64_t most) {
  constexpr double largest_exact = 0x1p53;
  if (!is_digit(peek()) && !at('-')) return std::nullopt;
  const std::string_view spelling = next_value();
  const auto json = nlohmann::json::parse(spelling, nullptr, false);
  if (!json.is_number()) return std::nullopt;
  const auto real = json.get<double>();
  if (real != std::floor(real)) return std::nullopt;
  if (std::abs(real) >= (json.is_number_float() ? largest_exact : 0x1p63)) return std::nullopt;
  const auto value = json.get<std::int64_t>();
  if (value < least || value > most) return std::nullopt;
  next_ += spelling.size();
  return value;
}

void JsonCursor::fail(std::string_view cause) const {
  const std::string_view read(begin_, next_);
  const std::size_t line_start = read.rfind('\n') + 1;
  throw MalformedJson(fmt::format("{} at line {}, column {}", cause,
                                  std::ranges::count(read, '\n') + 1,
                                  read.size() - line_start + 1));
}

}  // namespace paretest
