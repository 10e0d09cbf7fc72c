#include "recording/shell_command.h"

#include <algorithm>

namespace paretest {
namespace {

void skip_blanks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// Takes the word that `text` starts with, without its quotes.
std::optional<std::string> take_word(std::string_view& text) {
  constexpr std::string_view special = "|&;()$`\\*?[#~{\n";
  constexpr std::string_view ends = " \t<>";
  if (text.empty() || ends.contains(text.front())) return std::nullopt;
  std::string word;
  while (!text.empty() && !ends.contains(text.front())) {
    const char next = text.front();
    text.remove_prefix(1);
    if (special.contains(next)) return std::nullopt;
    if (next != '\'' && next != '"') {
      word.push_back(next);
      continue;
    }
    const std::size_t end = text.find_first_of(next == '"' ? "\"$`\\" : "'");
    if (end == std::string_view::npos || text[end] != next) return std::nullopt;
    word.append(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  return word;
}

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

}  // namespace

std::optional<SimpleCommand> parse_simple_command(std::string_view text) {
  SimpleCommand command;
  for (skip_blanks(text); !text.empty(); skip_blanks(text)) {
    if (take(text, "2>&1") || take(text, "1>&2") || take(text, ">&2")) continue;
    std::vector<std::string>* list = &command.words;
    if (take(text, ">") || take(text, "1>") || take(text, "2>")) {
      list = &command.outputs;
    } else if (take(text, "<")) {
      list = &command.inputs;
    }
    skip_blanks(text);
    std::optional<std::string> word = take_word(text);
    if (!word) return std::nullopt;
    list->push_back(std::move(*word));
  }
  if (command.words.empty()) return std::nullopt;
  return command;
}

}  // namespace paretest
