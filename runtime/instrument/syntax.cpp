#include "instrument/syntax.h"

#include <algorithm>
#include <charconv>

namespace paretest::instrument {
namespace {

/// The length of the quoted string that starts `text`, with its quotes. 0 if it does not end.
std::size_t find_quoted_size(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') return at + 1;
  }
  return 0;
}

std::size_t quoted_size(std::string_view text) {
  const std::size_t size = find_quoted_size(text);
  if (size == 0) throw NotUnderstood("a string does not end");
  return size;
}

/// Takes what follows a backslash, and returns the byte that it stands for.
char take_escape(std::string_view& text) {
  const bool hexadecimal = text.front() == 'x';
  const char* digits = text.data() + (hexadecimal ? 1 : 0);
  const char* limit = text.data() + std::min<std::size_t>(text.size(), 3);
  unsigned value = 0;
  const auto [end, error] = std::from_chars(digits, limit, value, hexadecimal ? 16 : 8);
  if (error == std::errc{}) {
    text.remove_prefix(end - text.data());
    return static_cast<char>(value);
  }
  const char letter = text.front();
  text.remove_prefix(1);
  const std::size_t control = std::string_view("btnvfr").find(letter);
  return control == std::string_view::npos ? letter : static_cast<char>('\b' + control);
}

}  // namespace

bool is_numbered(std::string_view name, std::string_view prefix) {
  return name.size() > prefix.size() && name.starts_with(prefix) &&
         std::all_of(name.begin() + prefix.size(), name.end(), is_digit);
}

std::string_view take_name(std::string_view& text) {
  const bool quoted = text.starts_with('"');
  std::size_t size = quoted ? quoted_size(text) : 0;
  while (!quoted && size < text.size() && is_name_letter(text[size])) ++size;
  const std::string_view name = quoted ? text.substr(1, size - 2) : text.substr(0, size);
  text.remove_prefix(size);
  return name;
}

std::uint32_t take_number(std::string_view& text) {
  text = trim(text);
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{}) throw NotUnderstood("a directive lacks a number");
  text.remove_prefix(end - text.data());
  return value;
}

bool take_string(std::string_view& text, std::string& bytes) {
  text = trim(text);
  if (!text.starts_with('"') || find_quoted_size(text) == 0) return false;
  for (std::string_view inside = take_name(text); !inside.empty();) {
    const char letter = inside.front();
    inside.remove_prefix(1);
    bytes.push_back(letter == '\\' && !inside.empty() ? take_escape(inside) : letter);
  }
  return true;
}

std::string_view take_until(std::string_view& text, char separator) {
  std::size_t end = std::min(text.find(separator), text.size());
  for (std::size_t at = 0; (at = text.substr(0, end).find('"', at)) != std::string_view::npos;) {
    at += quoted_size(text.substr(at));
    if (at > end) end = std::min(text.find(separator, at), text.size());
  }
  const std::string_view taken = trim(text.substr(0, end));
  text.remove_prefix(std::min(end + 1, text.size()));
  return taken;
}

void append_quoted(std::string& text, std::string_view bytes) {
  text.push_back('"');
  for (const char letter : bytes) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte == 0 || byte == '\n' || byte == '\r' || byte == '"' || byte == '\\' || byte == 0xff) {
      text.append({'\\', static_cast<char>('0' + (byte >> 6)),
                   static_cast<char>('0' + (byte >> 3 & 7)), static_cast<char>('0' + (byte & 7))});
    } else {
      text.push_back(letter);
    }
  }
  text.push_back('"');
}

}  // namespace paretest::instrument
