#include "support/secrets.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>

#include "support/text.h"

namespace paretest {
namespace {

constexpr std::string_view mask = "***";
// A shorter value, such as "true", would match ordinary text.
constexpr std::size_t shortest_secret = 6;
constexpr std::array<std::string_view, 13> secret_names = {
    "*TOKEN*", "*SECRET*", "*PASSW*", "*PASSPHRASE*", "*CREDENTIAL*", "*COOKIE*", "*_PASS",
    "*KEY",    "*_KEY_*",  "*AUTH",   "*_PWD",        "*_PAT",        "*_JWT*"};

bool is_secret_name(std::string_view name) {
  return std::ranges::any_of(secret_names,
                             [&](auto pattern) { return glob_matches(pattern, name); });
}

bool is_in_name(unsigned char character) {
  return std::isupper(character) != 0 || std::isdigit(character) != 0 || character == '_';
}

/// Catches the variables that only the test had, such as those of its ENVIRONMENT property.
void mask_secret_assignments(std::string& text) {
  for (std::size_t at = 0; (at = text.find('=', at)) != std::string::npos; ++at) {
    std::size_t start = at;
    while (start > 0 && is_in_name(text[start - 1])) --start;
    const std::size_t length = std::min(text.find('\n', at), text.size()) - at - 1;
    if (length > 0 && text[at + 1] != '=' && is_secret_name(text.substr(start, at - start))) {
      text.replace(at + 1, length, mask);
    }
  }
}

void mask_cut_ends(std::string& text, std::string_view secret) {
  for (std::size_t size = std::min(secret.size() - 1, text.size()); size >= shortest_secret;
       --size) {
    if (text.starts_with(secret.substr(secret.size() - size))) text.replace(0, size, mask);
    if (text.ends_with(secret.substr(0, size))) text.replace(text.size() - size, size, mask);
  }
}

}  // namespace

SecretMask::SecretMask() {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos || equals + 1 == assignment.size()) continue;
    assignments_.emplace_back(assignment);
    std::string name(assignment.substr(0, equals));
    for (char& letter : name)
      letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    const std::string_view value = assignment.substr(equals + 1);
    if (value.size() >= shortest_secret &&
        (is_secret_name(name) || glob_matches("*://*:*@*", value))) {
      secrets_.emplace_back(value);
    }
  }
  std::ranges::sort(assignments_, std::greater(), &std::string::size);
  std::ranges::sort(secrets_, std::greater(), &std::string::size);
}

std::string SecretMask::apply(std::string text) const {
  if (text.contains('=')) {
    for (const std::string& assignment : assignments_) {
      replace_all(text, assignment, assignment.substr(0, assignment.find('=') + 1).append(mask));
    }
  }
  for (const std::string& secret : secrets_) {
    replace_all(text, secret, mask);
    mask_cut_ends(text, secret);
  }
  mask_secret_assignments(text);
  return text;
}

}  // namespace paretest
