#include <cmath>
#include <memory>

#include "cli/json_output.h"
#include "cli/problem_source.h"
#include "cli/progress.h"
#include "problem_file/amounts.h"
#include "selection/comparison.h"
#include "support/numbers.h"
#include "support/text.h"
#include "support/units.h"

namespace paretest {
namespace {

struct CompareOptions {
  ProblemSource source;
  std::string algorithms;
  std::string coverage;
  std::optional<std::uint64_t> runs;
  Evolution evolution;
  bool json = false;
};

/// One measured quantity of every contestant.
struct Column {
  std::string key;
  std::string title;
  int decimals = 1;
  std::vector<Sample> samples;
};

/// What a comparison of either kind prints.
struct Results {
  std::vector<std::string> names;
  std::vector<double> cpu_s;
  std::vector<Column> columns;
  std::size_t tested = 1;  ///< The column that Welch's test is about.
  Json json = Json::object();
  std::string heading;

  template <typename Score>
  void add(const Score& score, std::initializer_list<Sample> samples) {
    names.emplace_back(score.name);
    cpu_s.push_back(score.cpu_s);
    auto column = columns.begin();
    for (const Sample& sample : samples) (column++)->samples.push_back(sample);
  }

  template <typename Visit>
  void for_each_pair(Visit visit) const {
    const std::vector<Sample>& samples = columns[tested].samples;
    for (std::size_t first = 0; first < names.size(); ++first) {
      for (std::size_t second = first + 1; second < names.size(); ++second) {
        visit(names[first], names[second], welch_test(samples[first], samples[second]));
      }
    }
  }
};

template <typename Algorithm>
std::vector<Algorithm> contestants(const std::string& names, std::string_view usual,
                                   const Algorithm& (*find)(std::string_view)) {
  std::vector<Algorithm> algorithms;
  for (const std::string_view name : split(names.empty() ? usual : names, ',')) {
    algorithms.push_back(find(name));
  }
  return algorithms;
}

Results front_results(const CompareOptions& options, const Contest& contest) {
  const auto algorithms =
      contestants(options.algorithms, "auto,greedy,nsga2,vnsga2", front_algorithm);
  const FrontComparison comparison =
      compare_fronts(load_problem(options.source), algorithms, contest);
  Results results{.columns = {{"size", "front size"},
                              {"undominated", "not dominated"},
                              {"hypervolume", "hypervolume", 6}}};
  for (const FrontScore& score : comparison.scores) {
    results.add(score, {score.size, score.undominated, score.hypervolume});
  }
  results.json["reference"] = {{"size", comparison.reference_size},
                               {"exact", comparison.reference_exact}};
  results.heading =
      fmt::format("Reference front: {}, {}", counted(comparison.reference_size, "point"),
                  comparison.reference_exact ? "proved exact" : "the best of all runs");
  return results;
}

Results minimum_results(const CompareOptions& options, Contest contest) {
  const auto algorithms =
      contestants(options.algorithms, "auto,greedy,genetic,hgs,delayed-greedy", minimize_algorithm);
  if (contest.options.with_faults && !options.source.objectives.empty()) {
    throw UserError{ExitCode::usage, "the published minimisers do not know of faults",
                    "leave out --objectives or --coverage"};
  }
  contest.options.with_faults = false;
  const Problem problem = load_problem(options.source);
  const Weight coverage = parse_coverage(options.coverage, whole_suite(problem).coverage);
  Results results{.columns = {{"size", "tests"}, {"cost", "cost"}}};
  for (const MinimumScore& score : compare_minima(problem, coverage, algorithms, contest)) {
    results.add(score, {score.size, score.cost});
  }
  results.json["coverage"] = coverage;
  results.heading = fmt::format("Cheapest subsets with a coverage of {}", coverage);
  return results;
}

Json results_json(const Results& results) {
  Json json = results.json;
  for (std::size_t row = 0; row < results.names.size(); ++row) {
    Json entry{{"name", results.names[row]},
               {"runs", results.columns.front().samples[row].size},
               {"cpu_s", results.cpu_s[row]}};
    for (const Column& column : results.columns) {
      const Sample& sample = column.samples[row];
      entry[column.key] = {{"mean", sample.mean}, {"deviation", sample.deviation}};
    }
    json["algorithms"].push_back(std::move(entry));
  }
  json["welch"] = Json::array();
  results.for_each_pair([&](const std::string& first, const std::string& second, WelchTest test) {
    json["welch"].push_back({{"first", first}, {"second", second}, {"t", test.t}, {"p", test.p}});
  });
  return json;
}

void print_results(const Results& results) {
  fmt::print("{}\n\n{:<14} {:>4}", results.heading, "algorithm", "runs");
  for (const Column& column : results.columns) fmt::print(" {:>21}", column.title);
  fmt::print(" {:>9}\n", "CPU a run");
  for (std::size_t row = 0; row < results.names.size(); ++row) {
    fmt::print("{:<14} {:>4}", results.names[row], results.columns.front().samples[row].size);
    for (const Column& column : results.columns) {
      const Sample& sample = column.samples[row];
      std::string text = fmt::format("{:.{}f}", sample.mean, column.decimals);
      if (sample.size > 1) text += fmt::format(" +- {:.{}f}", sample.deviation, column.decimals);
      fmt::print(" {:>21}", text);
    }
    fmt::print(" {:>9}\n", duration_text(std::llround(results.cpu_s[row] * 1e6)));
  }
  if (results.names.size() < 2) return;
  fmt::print("\nWelch's t-test on \"{}\":\n", results.columns[results.tested].title);
  results.for_each_pair([](const std::string& first, const std::string& second, WelchTest test) {
    fmt::print("  {:<32} {}\n", first + " against " + second,
               std::isinf(test.t) ? fmt::format("always {}", test.t > 0 ? "higher" : "lower")
                                  : fmt::format("t = {:.2f}, p = {:.2g}", test.t, test.p));
  });
}

ExitCode run_compare(const CompareOptions& options) {
  Contest contest{search_options(options.source), options.evolution};
  contest.runs = options.runs.value_or(contest.runs);
  check_range("--runs", contest.runs, 2, 1000);
  const Results results = [&] {
    Progress progress("comparing");
    contest.options = progress.watching(contest.options);
    return options.coverage.empty() ? front_results(options, contest)
                                    : minimum_results(options, contest);
  }();
  if (options.json) {
    print_json(results_json(results));
  } else {
    print_results(results);
  }
  return ExitCode::success;
}

}  // namespace

Command compare_command() {
  const auto options = std::make_shared<CompareOptions>();
  Command command{
      "compare",
      "Run algorithms side by side on one problem",
      "Examples:\n"
      "  paretest compare -B build\n"
      "  paretest compare --problem suite.json --algorithms greedy,nsga2,hybrid --runs 5\n"
      "  paretest compare --problem suite.json --coverage 100%   (the minimisers)",
      {{"--algorithms,--algorithm", "LIST",
        "Default: auto,greedy,nsga2,vnsga2, or with --coverage every minimiser",
        &options->algorithms},
       {"--runs", "N", "Runs of each random algorithm. Default: 20", &options->runs},
       {"--coverage", "SHARE", "Compare minimisers at this coverage, rather than fronts",
        &options->coverage},
       json_option(options->json)}};
  command.add(source_options(options->source));
  command.add(evolution_options(options->evolution));
  command.run = [options] { return run_compare(*options); };
  return command;
}

}  // namespace paretest
