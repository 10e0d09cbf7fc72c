#include "cli/problem_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "problem_file/problem_file.h"
#include "support/text.h"

namespace paretest {
namespace {

bool includes_faults(const std::string& objectives) {
  std::string plain;
  for (const unsigned char letter : objectives) {
    if (letter != ' ') plain += static_cast<char>(std::tolower(letter));
  }
  std::vector<std::string_view> names = split(plain, ',');
  std::ranges::sort(names);
  using Names = std::vector<std::string_view>;
  if (names == Names{"cost", "coverage"}) return false;
  if (names == Names{"cost", "coverage", "faults"}) return true;
  throw UserError{ExitCode::usage, fmt::format("unknown --objectives '{}'", objectives),
                  "use cost,coverage or cost,coverage,faults"};
}

}  // namespace

std::vector<Option> source_options(ProblemSource& source) {
  return {
      {"-B,--build", "DIR", "The build folder (default: the current folder)", &source.build},
      {"-C,--config", "TYPE", "The build type, in a multi-config build", &source.config},
      {"--problem", "FILE", "Use a problem file in place of a build", &source.problem},
      {"--objectives", "LIST", "cost,coverage or cost,coverage,faults", &source.objectives},
      {"--seed", "N", "Seeds the search (default: 1)", &source.seed},
      {"--time-limit", "SECONDS", "Cut the search short, with the best so far",
       &source.time_limit_s},
  };
}

SearchOptions search_options(const ProblemSource& source) {
  SearchOptions options;
  if (!source.objectives.empty()) options.with_faults = includes_faults(source.objectives);
  options.seed = source.seed.value_or(options.seed);
  options.time_limit_s = source.time_limit_s;
  if (source.time_limit_s && !(std::isfinite(*source.time_limit_s) && *source.time_limit_s >= 0)) {
    throw UserError{ExitCode::usage,
                    fmt::format("--time-limit {} is not a time", *source.time_limit_s),
                    "give a number of seconds, such as 0.5 or 60"};
  }
  return options;
}

Problem load_problem(const ProblemSource& source) {
  if (source.problem.empty()) {
    throw UserError{ExitCode::usage, "no problem is named", "pass --problem FILE"};
  }
  if (!source.build.empty() || !source.config.empty()) {
    throw UserError{ExitCode::usage, "--problem stands in place of a build",
                    "leave out either --problem, or -B and -C"};
  }
  return read_problem(source.problem);
}

}  // namespace paretest
