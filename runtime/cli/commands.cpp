#include "cli/command.h"

namespace paretest {

// Each is defined in the file of its name.
Command backtest_command();
Command begin_command();
Command cmake_module_command();
Command compare_command();
Command describe_command();
Command doctor_command();
Command explain_command();
Command export_command();
Command faults_command();
Command finish_command();
Command front_command();
Command import_command();
Command merge_command();
Command minimize_command();
Command prune_command();
Command report_command();
Command select_command();

std::vector<Command> all_commands() {
  return {
      select_command(),  //
      front_command(),        minimize_command(), compare_command(),  explain_command(),
      faults_command(),       report_command(),   backtest_command(), export_command(),
      import_command(),       merge_command(),    prune_command(),    doctor_command(),
      cmake_module_command(), describe_command(), begin_command(),    finish_command(),
  };
}

}  // namespace paretest
