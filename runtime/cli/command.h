#pragma once

// Commands describe their options as values, so that main.cpp alone includes the option parser.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/user_error.h"

namespace paretest {

struct Option {
  std::string names;  ///< "-B,--build", or a bare word for a positional argument.
  std::string value;  ///< What --help calls its value: "DIR". Empty for a flag.
  std::string help;
  /// Where its value goes. `Command::run` keeps that object alive.
  std::variant<bool*, std::string*, std::vector<std::string>*, std::optional<std::uint64_t>*,
               std::optional<double>*>
      target;
  bool required = false;
};

struct Command {
  std::string name;
  std::string summary;   ///< One line. Empty for the hooks, which --help leaves out.
  std::string examples;  ///< Ends its --help.
  std::vector<Option> options;
  std::function<ExitCode()> run;  ///< Not called when a subcommand is named.
  std::vector<Command> subcommands;

  void add(const std::vector<Option>& more) { options.append_range(more); }
};

[[nodiscard]] inline Option json_option(bool& json) {
  return {"--json", "", "Print JSON", &json};
}

inline constexpr const char* program_summary =
    "Paretest makes plain ctest run the most valuable tests that fit a budget.";

/// Every command, in the order of --help.
[[nodiscard]] std::vector<Command> all_commands();

}  // namespace paretest
