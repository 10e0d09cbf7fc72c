#include "cli/select_problem.h"

#include "cli/progress.h"
#include "cli/subset_output.h"
#include "problem_file/amounts.h"

namespace paretest {

ExitCode select_from_problem(const ProblemSource& source, const std::string& budget, bool json) {
  const SearchOptions options = search_options(source);
  const Problem problem = load_problem(source);
  Cost total_cost = 0;
  for (const ProblemTest& test : problem.tests) total_cost += test.cost;
  const Selection best = select_subset(problem, parse_cost(budget, total_cost),
                                       Progress("selecting").watching(options));
  print_answer(problem, {best.subset, best.bound, best.optimal, best.gap}, json);
  return ExitCode::success;
}

}  // namespace paretest
