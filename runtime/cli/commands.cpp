#include "cli/command.h"

namespace paretest {

// Each is defined in the file of its name.
Command begin_command();
Command cmake_module_command();
Command describe_command();
Command doctor_command();
Command explain_command();
Command export_command();
Command finish_command();
Command select_command();

std::vector<Command> all_commands() {
  return {
      select_command(),  //
      explain_command(),
      export_command(),
      doctor_command(),
      cmake_module_command(),
      describe_command(),
      begin_command(),
      finish_command(),
  };
}

}  // namespace paretest
