#include <memory>

#include "cli/command.h"
#include "cli/manual.h"
#include "support/files.h"

namespace paretest {

/// The build runs this, to write the manual page and the shell completions.
Command describe_command() {
  struct Files {
    std::string manual;
    std::string bash;
    std::string zsh;
  };
  const auto files = std::make_shared<Files>();
  return {.name = "describe",
          .options = {{"--manual", "FILE", "Where the manual page goes", &files->manual, true},
                      {"--bash", "FILE", "Where bash's completion goes", &files->bash, true},
                      {"--zsh", "FILE", "Where zsh's completion goes", &files->zsh, true}},
          .run = [files] {
            const std::vector<Command> commands = all_commands();
            write_file(files->manual, manual_page(commands));
            write_file(files->bash, bash_completion(commands));
            write_file(files->zsh, zsh_completion(commands));
            return ExitCode::success;
          }};
}

}  // namespace paretest
