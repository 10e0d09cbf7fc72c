#include <fmt/core.h>

#include <memory>

#include "cli/build_options.h"
#include "planning/recorded_problem.h"
#include "problem_file/problem_file.h"
#include "report/lcov.h"

namespace paretest {
namespace {

struct ExportOptions {
  BuildOptions build;
  std::string output = "-";
  bool json = false;
  bool lcov = false;
};

std::string recorded_tracefile(const Build& build) {
  if (!build.why_uninstrumented.empty()) {
    throw UserError{ExitCode::setup, "this build records no coverage: " + build.why_uninstrumented,
                    "configure with -DPARETEST_INSTRUMENT=ON, then build and run ctest"};
  }
  Workspace workspace(build);
  const Suite suite = load_build_suite(workspace);
  return lcov_tracefile(suite, find_requirements(suite, workspace), workspace);
}

ExitCode export_history(const ExportOptions& options) {
  if (options.json && options.lcov) {
    throw UserError{ExitCode::usage, "--json and --lcov are different files", "give one of them"};
  }
  const std::string text = options.lcov
                               ? recorded_tracefile(options.build.read())
                               : problem_json(recorded_problem(options.build.folder_or_here(),
                                                               options.build.build_type));
  write_output(options.output, text);
  return ExitCode::success;
}

}  // namespace

Command export_command() {
  const auto options = std::make_shared<ExportOptions>();
  Command command{"export", "Write each test's lines, cost and faults for other tools",
                  "Examples:\n  paretest export -B build --json > suite.json\n"
                  "  paretest export -B build --lcov --output tests.info",
                  build_options(options->build), [options] { return export_history(*options); }};
  command.options.push_back({"--json", "", "Write a problem file (the default)", &options->json});
  command.options.push_back(
      {"--lcov", "", "Write each test's lines as an lcov tracefile", &options->lcov});
  command.options.push_back(
      {"-o,--output", "FILE", "Write to a file, not to standard output", &options->output});
  return command;
}

}  // namespace paretest
