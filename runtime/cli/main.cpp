#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "cli/command.h"
#include "support/heap.h"

namespace paretest {
namespace {

void add_option(CLI::App& app, const Option& option) {
  std::visit(
      [&]<typename Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
          app.add_flag(option.names, *target, option.help);
        } else {
          CLI::Option* added = app.add_option(option.names, *target, option.help);
          added->type_name(option.value)->required(option.required);
        }
      },
      option.target);
}

/// Registers `commands` under `parent`. Parsing leaves the innermost one named in `chosen`.
void add_commands(CLI::App& parent, const std::vector<Command>& commands, const Command*& chosen) {
  for (const Command& command : commands) {
    CLI::App* app = parent.add_subcommand(command.name, command.summary);
    if (command.summary.empty()) app->group("");
    app->footer(command.examples);
    app->preparse_callback([&command, &chosen](std::size_t) { chosen = &command; });
    for (const Option& option : command.options) add_option(*app, option);
    add_commands(*app, command.subcommands, chosen);
  }
  for (CLI::App* app : parent.get_subcommands(nullptr)) app->fallthrough(parent.get_parent());
}

ExitCode run(int argc, char** argv) {
  CLI::App app{program_summary, "paretest"};
  app.set_version_flag("--version", "paretest " PARETEST_VERSION);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = all_commands();
  const Command* chosen = nullptr;
  add_commands(app, commands, chosen);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::success;
  } catch (const CLI::ParseError& error) {
    throw UserError{ExitCode::usage, error.what(),
                    chosen != nullptr ? "add --help to list the command's options"
                                      : "`paretest --help` lists the commands"};
  }
  if (chosen != nullptr) return chosen->run();
  fmt::print(stderr, "{}", app.help());
  return ExitCode::usage;
}

}  // namespace
}  // namespace paretest

int main(int argc, char** argv) {
  paretest::keep_freed_memory();
  // A limit on the size of files is then an error to report, and does not fail the ctest above.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(paretest::run(argc, argv));
  } catch (const paretest::UserError& error) {
    std::fprintf(stderr, "paretest: error: %s\n  next: %s\n", error.what(),
                 error.next_step().c_str());
    return static_cast<int>(error.code());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "paretest: internal error: %s\n", error.what());
    return static_cast<int>(paretest::ExitCode::internal);
  }
}
