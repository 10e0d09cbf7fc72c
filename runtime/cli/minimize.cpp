#include <fmt/core.h>

#include <memory>

#include "cli/problem_source.h"
#include "cli/progress.h"
#include "cli/subset_output.h"
#include "problem_file/amounts.h"

namespace paretest {
namespace {

struct MinimizeOptions {
  ProblemSource source{.objectives = "cost,coverage"};
  std::string coverage = "100%";
  std::string algorithm = "auto";
  Evolution evolution;
  bool json = false;
};

ExitCode run_minimize(const MinimizeOptions& options) {
  const MinimizeAlgorithm& algorithm = minimize_algorithm(options.algorithm);
  const SearchOptions search = search_options(options.source);
  const bool published = &algorithm != &minimize_algorithms().front();
  if (published && search.with_faults) {
    throw UserError{ExitCode::usage, fmt::format("{} does not know of faults", algorithm.name),
                    "use --algorithm auto, or --objectives cost,coverage"};
  }
  const Problem problem = load_problem(options.source);
  const Weight coverage = parse_coverage(options.coverage, whole_suite(problem).coverage);
  // The engine's bound also says how good a published algorithm's subset is.
  Minimum minimum = minimize(problem, coverage, Progress("minimising").watching(search));
  if (published) {
    minimum.subset =
        algorithm.run(problem, coverage, Progress(std::string(algorithm.name)).watching(search),
                      options.evolution);
  }
  const Cost cost = minimum.subset.cost;
  const double gap =
      static_cast<double>(cost - minimum.bound) / static_cast<double>(std::max<Cost>(cost, 1));
  print_answer(problem, {minimum.subset, minimum.bound, cost == minimum.bound, gap}, options.json);
  return ExitCode::success;
}

}  // namespace

Command minimize_command() {
  const auto options = std::make_shared<MinimizeOptions>();
  Command command{
      "minimize",
      "Find the cheapest subset with the whole suite's coverage, or a share of it",
      "Examples:\n"
      "  paretest minimize -B build\n"
      "  paretest minimize -B build --objectives cost,coverage,faults   (keeps every past fault)\n"
      "  paretest minimize --problem suite.json --coverage 95% --algorithm greedy",
      {{"--coverage", "SHARE", "How much of the suite's coverage to keep. Default: 100%",
        &options->coverage},
       {"--algorithm", "NAME", "auto (default), greedy, genetic, hgs or delayed-greedy",
        &options->algorithm},
       json_option(options->json)}};
  command.add(source_options(options->source));
  command.add(evolution_options(options->evolution));
  command.run = [options] { return run_minimize(*options); };
  return command;
}

}  // namespace paretest
