#include "cli/plan_options.h"

#include <fstream>

#include "support/text.h"
#include "support/user_error.h"

namespace paretest {

std::vector<Option> plan_options(PlanOptions& options) {
  return {
      {"--budget", "BUDGET",
       "A time (30s), a share of the suite's time (10%), instructions (2e9instr), affected or "
       "all. Default: PARETEST_BUDGET",
       &options.budget},
      {"-j,--jobs", "N", "Plan for ctest -j N", &options.jobs},
      {"--shard", "I/N", "Plan for one job of a matrix. Default: PARETEST_SHARD", &options.shard}};
}

PlanRequest plan_request(const PlanOptions& options, const Build& build) {
  std::vector<std::string> arguments;
  if (options.jobs) arguments = {"-j", std::to_string(*options.jobs)};
  return {parse_budget(options.budget.empty() ? build.budget : options.budget),
          parse_shard(options.shard.empty() ? environment_value("PARETEST_SHARD") : options.shard),
          parse_invocation(arguments, build.source_root).jobs, core_count()};
}

bool BuildOptions::needs_build() const {
  return environment_value("PARETEST_DB").empty() || folder != "." ||
         fs::exists("CTestTestfile.cmake");
}

fs::path BuildOptions::history() const {
  return needs_build() ? read().history : fs::path(environment_value("PARETEST_DB"));
}

std::vector<Option> build_options(BuildOptions& options) {
  return {
      {"-B,--build", "DIR", "The build folder. Default: the current one", &options.folder},
      {"-C,--config", "NAME", "The configuration of a multi-config build", &options.build_type}};
}

void write_output(const fs::path& path, std::string_view text) {
  constexpr std::string_view signature = "SQLite format 3";
  std::string start(signature.size(), '\0');
  if (std::error_code absent; fs::is_regular_file(path, absent)) {
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  }
  if (start == signature) {
    throw UserError{ExitCode::usage,
                    path.string() + " is a history or another database, and was left untouched",
                    "give --output another file"};
  }
  write_file(path, text);
}

}  // namespace paretest
