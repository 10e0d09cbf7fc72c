#pragma once

// The encoding that Paretest's binary formats share: LEB128 numbers, little-endian 64-bit words,
// and texts that follow their length.

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

namespace paretest {

/// Bytes that end early or make no sense. Callers say which file they came from.
class MalformedBytes : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class ByteWriter {
 public:
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
    bytes_.push_back(static_cast<char>(value));
  }
  void word(std::uint64_t value) { bytes_.append(reinterpret_cast<const char*>(&value), 8); }
  void text(std::string_view value) {
    number(value.size());
    bytes_.append(value);
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Reads what ByteWriter wrote, without copying. Throws MalformedBytes rather than overrun.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    throw MalformedBytes("a number is cut short");
  }
  /// A number of items that follow, each of a byte or more: safe to reserve memory for.
  std::size_t count() {
    const std::uint64_t value = number();
    if (value > rest_.size()) throw MalformedBytes("a list is cut short");
    return value;
  }
  std::uint64_t word() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(8).data(), 8);
    return value;
  }
  std::string_view text() { return take(number()); }
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw MalformedBytes("the data is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  /// Takes all that is left.
  std::string_view rest() { return take(rest_.size()); }
  [[nodiscard]] bool done() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace paretest
