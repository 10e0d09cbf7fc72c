#include "cli/select_problem.h"

#include <fmt/core.h>

#include "problem_file/problem_file.h"

namespace paretest {

ExitCode select_from_problem(const ProblemSource& source, const std::string& budget, bool) {
  const Selection selection =
      select_subset(load_problem(source), std::stoll(budget), search_options(source));
  std::string members;
  append_subset_members(members, selection.subset);
  fmt::print("{{{}, \"bound\": {}, \"optimal\": {}}}\n", members, selection.bound,
             selection.optimal);
  return ExitCode::success;
}

}  // namespace paretest
