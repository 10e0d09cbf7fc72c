#include <memory>

#include "cli/build_options.h"
#include "cli/json_output.h"
#include "junit/importer.h"

namespace paretest {
namespace {

struct ImportOptions {
  BuildOptions build;
  std::vector<std::string> files;
  ImportDetails details;
  bool json = false;
};

ExitCode import_files(const ImportOptions& options) {
  const ImportCounts counts = import_junit(options.build.read(), options.files, options.details);
  if (options.json) {
    print_json({{"runs", counts.runs},
                {"results", counts.results},
                {"failures", counts.failures},
                {"known_files", counts.known_files},
                {"empty_files", counts.empty_files}});
    return ExitCode::success;
  }
  fmt::print("imported {} with {} and {}", counted(counts.runs, "run"),
             counted(counts.results, "result"), counted(counts.failures, "failure"));
  if (counts.known_files > 0) {
    fmt::print("; skipped {} already in the history", counted(counts.known_files, "file"));
  }
  if (counts.empty_files > 0) {
    fmt::print("; skipped {} with no results", counted(counts.empty_files, "file"));
  }
  fmt::print("\n");
  return ExitCode::success;
}

}  // namespace

Command import_command() {
  const auto options = std::make_shared<ImportOptions>();
  Command command{"import", "Add past runs to the history from JUnit XML",
                  "Each file is one run. Their order does not matter, nor does importing one twice."
                  "\n\nExample:\n  paretest import -B build artifacts/*/junit.xml",
                  build_options(options->build), [options] { return import_files(*options); }};
  ImportDetails& details = options->details;
  command.add({{"files", "FILE", "From ctest --output-junit, --gtest_output=xml or the like",
                &options->files, true},
               {"--program", "TARGET", "The executable that their GoogleTest cases are in",
                &details.program},
               {"--commit", "ID",
                "The commit that they all ran on; a test that both passes and fails on it is flaky",
                &details.commit},
               {"--branch", "NAME", "The branch that they ran on", &details.branch},
               json_option(options->json)});
  return command;
}

}  // namespace paretest
