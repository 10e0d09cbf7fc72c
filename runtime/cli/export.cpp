#include <fmt/core.h>

#include <memory>

#include "cli/plan_options.h"
#include "planning/recorded_problem.h"
#include "problem_file/problem_file.h"

namespace paretest {
namespace {

struct ExportOptions {
  BuildOptions build;
  std::string output;
  bool json = false;
};

ExitCode export_history(const ExportOptions& options) {
  const std::string text =
      problem_json(recorded_problem(options.build.folder, options.build.build_type));
  if (options.output.empty()) {
    fmt::print("{}", text);
  } else {
    write_file(options.output, text);
  }
  return ExitCode::success;
}

}  // namespace

Command export_command() {
  const auto options = std::make_shared<ExportOptions>();
  Command command{"export", "Write each test's lines, cost and faults for other tools",
                  "Example:\n  paretest export -B build --json > suite.json",
                  build_options(options->build), [options] { return export_history(*options); }};
  command.options.push_back({"--json", "", "Write a problem file (the default)", &options->json});
  command.options.push_back(
      {"-o,--output", "FILE", "Write to a file, not to standard output", &options->output});
  return command;
}

}  // namespace paretest
