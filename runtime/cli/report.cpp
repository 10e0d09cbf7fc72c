#include <fmt/core.h>

#include <memory>

#include "cli/build_options.h"
#include "history/ledger.h"
#include "report/markdown.h"
#include "report/page.h"
#include "support/text.h"

namespace paretest {
namespace {

struct ReportOptions {
  BuildOptions build;
  std::string output = "paretest-report.html";
  std::string format;
};

bool wants_markdown(const ReportOptions& options) {
  if (options.format.empty()) {
    const fs::path extension = fs::path(options.output).extension();
    return extension == ".md" || extension == ".markdown";
  }
  if (options.format == "html" || options.format == "markdown") return options.format != "html";
  throw UserError{ExitCode::usage, fmt::format("there is no format \"{}\"", options.format),
                  "give html or markdown"};
}

std::string project_name(const Build& build) {
  constexpr std::string_view key = "CMAKE_PROJECT_NAME:STATIC=";
  const std::string cache = read_file(build.build_root / "CMakeCache.txt");
  for (const std::string_view line : split(cache, '\n')) {
    if (line.starts_with(key)) return std::string(line.substr(key.size()));
  }
  return build.source_root.filename().string();
}

/// The history is worth a report even if the build's tests cannot be listed, as after a failed
/// build.
PageSubject read_subject(const BuildOptions& options) {
  if (!options.needs_build()) {
    return {.project = "Test history",
            .why_no_tradeoff = "No build was named. Give -B to see what each budget buys."};
  }
  const Build build = options.read();
  PageSubject subject{"Test history", build.configuration};
  try {
    subject.project = project_name(build);
    Workspace workspace(build);
    const Suite suite = load_build_suite(workspace);
    subject.tradeoff = find_tradeoff(suite, find_requirements(suite, workspace), build.budget);
  } catch (const UserError& error) {
    subject.why_no_tradeoff = fmt::format("The build's tests could not be weighed: {}. Next: {}.",
                                          build.portable(error.what()), error.next_step());
  }
  return subject;
}

ExitCode write_report(const ReportOptions& options) {
  const bool markdown = wants_markdown(options);
  const fs::path path = options.build.history();
  PageSubject subject = markdown ? PageSubject{} : read_subject(options.build);
  std::string text;
  require_history(path, [&](History& history) {
    const TestNames names(history);
    Evidence evidence(history, names);
    if (evidence.runs().empty()) {
      throw UserError{ExitCode::no_history, fmt::format("no recorded runs in {}", path.string()),
                      "run ctest once to record the suite"};
    }
    if (subject.tradeoff.tests.empty())
      subject.configuration = evidence.runs().back().configuration;
    const Ledger ledger = read_ledger(evidence);
    text = markdown ? markdown_summary(evidence, ledger) : html_page(evidence, ledger, subject);
  });
  write_output(options.output, text);
  if (options.output != "-") fmt::print(stderr, "wrote {}\n", options.output);
  return ExitCode::success;
}

}  // namespace

Command report_command() {
  const auto options = std::make_shared<ReportOptions>();
  Command command{"report", "Write the history as one HTML page, or the last run as Markdown",
                  "Examples:\n"
                  "  paretest report -B build --output report.html\n"
                  "  paretest report -B build --output summary.md",
                  build_options(options->build), [options] { return write_report(*options); }};
  command.options.push_back(
      {"-o,--output", "FILE",
       "Where to write it; - is standard output. Default: paretest-report.html", &options->output});
  command.options.push_back({"--format", "FORMAT",
                             "html or markdown. Default: markdown for a .md file, otherwise html",
                             &options->format});
  return command;
}

}  // namespace paretest
