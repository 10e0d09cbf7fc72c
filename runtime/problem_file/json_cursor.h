#pragma once

// Walks a JSON text without building it. A problem file is almost wholly lists of small whole
// numbers, which this reads several times faster than a general parser. Any other value is handed
// to nlohmann/json.

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace paretest {

/// Text that is not JSON, or ends early. The message gives the line and column.
class MalformedJson : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Every member throws MalformedJson rather than pass over bad syntax.
class JsonCursor {
 public:
  explicit JsonCursor(std::string_view text);

  /// Whether the next value starts with `first`.
  [[nodiscard]] bool at(char first) { return peek() == first; }

  /// Calls `read_item()` at each item of the list that comes next. It must consume the item.
  template <typename ReadItem>
  void list(ReadItem read_item) {
    sequence('[', ']', read_item);
  }

  /// Calls `read_value(key)` at each value of the object that comes next.
  template <typename ReadValue>
  void object(ReadValue read_value) {
    sequence('{', '}', [&] {
      const std::string key = text();
      expect(':');
      read_value(key);
    });
  }

  /// Consumes the next value if it is a whole number from `least` to `most`, such as 7 or 7.0.
  [[nodiscard]] std::optional<std::int64_t> whole_number(std::int64_t least, std::int64_t most) {
    constexpr int safe_digits = 18;
    if (!is_digit(peek())) return unusual_whole_number(least, most);
    const char* end = next_;
    std::uint64_t digits = 0;
    for (; end != end_ && is_digit(*end); ++end) digits = digits * 10 + (*end - '0');
    const auto value = static_cast<std::int64_t>(digits);
    if (end == end_ || *end == '.' || *end == 'e' || *end == 'E' || end - next_ > safe_digits ||
        (*next_ == '0' && end - next_ > 1) || value < least || value > most) {
      return unusual_whole_number(least, most);
    }
    next_ = end;
    return value;
  }

  /// Consumes a string.
  [[nodiscard]] std::string text();

  /// Consumes any value, and returns the start of it for a message.
  std::string skip();

  void expect_end();

 private:
  static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
  static bool is_space(char letter) {
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
  }

  template <typename ReadItem>
  void sequence(char open, char close, ReadItem read_item) {
    expect(open);
    if (take(close)) return;
    do read_item();
    while (take(','));
    expect(close);
  }
  char peek() {
    while (next_ != end_ && is_space(*next_)) ++next_;
    if (next_ == end_) fail("the file ends early");
    return *next_;
  }
  bool take(char letter) {
    if (peek() != letter) return false;
    ++next_;
    return true;
  }
  void expect(char letter);
  [[nodiscard]] std::string_view next_value();
  [[nodiscard]] std::optional<std::int64_t> unusual_whole_number(std::int64_t least,
                                                                 std::int64_t most);
  [[noreturn]] void fail(std::string_view cause) const;

  const char* begin_;
  const char* next_;
  const char* end_;
};

}  // namespace paretest
