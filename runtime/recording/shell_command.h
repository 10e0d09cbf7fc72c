#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace paretest {

/// One program with its arguments and redirections.
struct SimpleCommand {
  std::vector<std::string> words;    ///< The program first.
  std::vector<std::string> inputs;   ///< Files after `<`.
  std::vector<std::string> outputs;  ///< Files after `>`.
};

/// What `sh -c TEXT` runs, as system() and popen() do. Nothing if the text has anything but literal
/// words, quotes and redirections: a pipe, a list, a variable or a wildcard may run or read
/// anything.
[[nodiscard]] std::optional<SimpleCommand> parse_simple_command(std::string_view text);

}  // namespace paretest
