#include "cli/problem_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "planning/recorded_problem.h"
#include "problem_file/problem_file.h"
#include "support/numbers.h"
#include "support/text.h"

namespace paretest {
namespace {

bool includes_faults(const std::string& objectives) {
  const std::string plain = folded(objectives);
  std::vector<std::string_view> names = split(plain, ',');
  std::ranges::sort(names);
  using Names = std::vector<std::string_view>;
  if (names == Names{"cost", "coverage"}) return false;
  if (names == Names{"cost", "coverage", "faults"}) return true;
  throw UserError{ExitCode::usage, fmt::format("unknown --objectives '{}'", objectives),
                  "use cost,coverage or cost,coverage,faults"};
}

template <typename Number>
std::optional<Number> checked(const char* option, std::optional<Number> value, Number least,
                              Number most) {
  if (value) check_range(option, *value, least, most);
  return value;
}

}  // namespace

std::vector<Option> source_options(ProblemSource& source) {
  std::vector<Option> options = build_options(source.build);
  options.insert(
      options.end(),
      {
          {"--problem", "FILE", "Use a problem file in place of a build", &source.problem},
          {"--objectives", "LIST", "cost,coverage or cost,coverage,faults", &source.objectives},
          {"--seed", "N", "Seeds the search. Default: 1", &source.seed},
          {"--effort", "FACTOR", "Multiplies the engine's search steps. Default: 1",
           &source.effort},
          {"--time-limit", "SECONDS", "Cut the search short, with the best so far",
           &source.time_limit_s},
      });
  return options;
}

std::vector<Option> evolution_options(Evolution& evolution) {
  return {{"--population", "N", "For the genetic algorithms. Default: as in their papers",
           &evolution.population},
          {"--generations", "N", "For the genetic algorithms. Default: as in their papers",
           &evolution.generations}};
}

SearchOptions search_options(const ProblemSource& source) {
  SearchOptions options;
  if (!source.objectives.empty()) options.with_faults = includes_faults(source.objectives);
  options.seed = source.seed.value_or(options.seed);
  options.time_limit_s = checked("--time-limit", source.time_limit_s, 0.0, 1e9);
  options.effort = checked("--effort", source.effort, 0.0, 1e6).value_or(options.effort);
  options.fault_percent = checked<std::uint64_t>("--fault-weight", source.fault_percent, 1, 99)
                              .value_or(options.fault_percent);
  return options;
}

Problem load_problem(const ProblemSource& source) {
  if (source.problem.empty()) {
    return recorded_problem(source.build.folder_or_here(), source.build.build_type);
  }
  if (!source.build.folder.empty() || !source.build.build_type.empty()) {
    throw UserError{ExitCode::usage, "--problem stands in place of a build",
                    "leave out either --problem, or -B and -C"};
  }
  return read_problem(source.problem);
}

}  // namespace paretest
