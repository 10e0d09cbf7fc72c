#include "history/prune.h"

#include <memory>

#include "cli/build_options.h"
#include "cli/json_output.h"
#include "planning/settings.h"

namespace paretest {
namespace {

struct PruneOptions {
  BuildOptions build;
  std::string keep_runs;
  std::string older_than;
  bool json = false;
};

std::string size_text(std::uintmax_t bytes) {
  const double kb = static_cast<double>(bytes) / 1e3;
  return kb < 1e3 ? fmt::format("{:.0f} kB", kb) : fmt::format("{:.1f} MB", kb / 1e3);
}

ExitCode prune(const PruneOptions& options) {
  const Retention retention{parse_run_count(options.keep_runs), parse_age_us(options.older_than)};
  const Pruned pruned = prune_history(options.build.history(), retention, now_us());
  if (options.json) {
    print_json({{"runs_pruned", pruned.runs},
                {"runs_with_detail", pruned.runs_with_detail},
                {"ctest_tests_forgotten", pruned.launches},
                {"functions_dropped", pruned.functions},
                {"bytes_before", pruned.bytes_before},
                {"bytes_after", pruned.bytes_after}});
    return ExitCode::success;
  }
  if (retention.last_runs || retention.max_age_us) {
    fmt::print("dropped the detail of {}, and kept that of {}; every fault stays\n",
               counted(pruned.runs, "run"), pruned.runs_with_detail);
  } else {
    fmt::print("kept the detail of every run: --keep-runs or --older-than drops some\n");
  }
  if (pruned.launches > 0) {
    fmt::print("forgot {} that had long stopped running\n", counted(pruned.launches, "CTest test"));
  }
  fmt::print("the history went from {} to {}\n", size_text(pruned.bytes_before),
             size_text(pruned.bytes_after));
  return ExitCode::success;
}

}  // namespace

Command prune_command() {
  const auto options = std::make_shared<PruneOptions>();
  Command command{"prune", "Drop the detail of old runs, and shrink the history",
                  "A run keeps its detail if either option keeps it. Faults always stay.\n\n"
                  "Example:\n  paretest prune -B build --keep-runs 200",
                  build_options(options->build), [options] { return prune(*options); }};
  command.add(
      {{"--keep-runs", "N", "Keep the last N runs of each configuration", &options->keep_runs},
       {"--older-than", "AGE", "Keep the runs up to this age: 12h, 90d or 8w",
        &options->older_than},
       json_option(options->json)});
  return command;
}

}  // namespace paretest
