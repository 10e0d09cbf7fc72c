#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>

#include "cli/problem_source.h"
#include "cli/progress.h"
#include "problem_file/problem_file.h"
#include "selection/measures.h"
#include "support/units.h"

namespace paretest {
namespace {

struct FrontOptions {
  ProblemSource source;
  std::string algorithm = "auto";
  Evolution evolution;
  bool all = false;
  bool json = false;
};

/// A front, and what its display needs.
struct View {
  const Front& front;
  Subset whole;
  bool with_faults = false;
  std::size_t elbow = 0;

  [[nodiscard]] double value(const Subset& point) const {
    return value_share(point, whole, with_faults);
  }
};

/// Writes a point at a time: a large front's JSON runs to tens of megabytes.
void print_front_json(const Front& front, std::optional<std::size_t> elbow) {
  fmt::print(R"({{"exact": {}, "elbow": {}, "points": [)", front.exact,
             elbow ? std::to_string(*elbow) : "null");
  std::string line;
  for (const Subset& point : front.points) {
    line = line.empty() ? "\n{" : ",\n{";
    append_subset_members(line, point);
    fmt::print("{}}}", line);
  }
  fmt::print("]}}\n");
}

/// The elbow, the ends, and the points at which value first reaches evenly spaced levels.
std::set<std::size_t> sampled_rows(const View& view, bool all) {
  constexpr std::size_t most_rows = 20;
  const std::vector<Subset>& points = view.front.points;
  const double first = view.value(points.front());
  const double span = view.value(points.back()) - first;
  std::set<std::size_t> rows{0, view.elbow, points.size() - 1};
  double next = first;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const double value = view.value(points[index]);
    if (!all && points.size() > most_rows && value < next) continue;
    rows.insert(index);
    // The steps shrink towards the top, where the last few percent cost the most.
    next = value + std::max(std::min(span / 10, (first + span - value) / 2), span / 400);
  }
  return rows;
}

std::size_t print_table(const View& view, bool all) {
  const auto share = [](std::int64_t part, std::int64_t whole) {
    return whole == 0 ? "" : share_text(static_cast<double>(part), static_cast<double>(whole));
  };
  const std::size_t width = std::max<std::size_t>(fmt::formatted_size("{}", view.whole.cost), 4);
  const auto print_row = [&](auto cost, auto cost_share, auto coverage, auto coverage_share,
                             auto faults, auto tests, const char* mark) {
    fmt::print("{:>{}} {:>7}  {:>10} {:>7}{}  {:>6}{}\n", cost, width, cost_share, coverage,
               coverage_share, view.with_faults ? fmt::format("  {:>6}", faults) : "", tests, mark);
  };
  print_row("cost", "", "coverage", "", "faults", "tests", "");
  const std::set<std::size_t> rows = sampled_rows(view, all);
  for (const std::size_t index : rows) {
    const Subset& point = view.front.points[index];
    print_row(point.cost, share(point.cost, view.whole.cost), point.coverage,
              share(point.coverage, view.whole.coverage), point.faults, point.tests.size(),
              index == view.elbow ? "  <- elbow" : "");
  }
  return rows.size();
}

/// The best value that each cost buys.
void print_plot(const View& view) {
  constexpr int columns = 60;
  constexpr int rows = 12;
  const std::vector<Subset>& points = view.front.points;
  const auto last_cost = static_cast<double>(std::max<Cost>(points.back().cost, 1));
  const auto column_of = [&](const Subset& point) {
    return static_cast<int>(std::ceil(static_cast<double>(point.cost) / last_cost * (columns - 1)));
  };
  std::vector<int> heights(columns, -1);
  for (const Subset& point : points) {
    int& height = heights[column_of(point)];
    height = std::max(height, static_cast<int>(std::lround(view.value(point) * (rows - 1))));
  }
  for (int column = 1; column < columns; ++column) {
    heights[column] = std::max(heights[column], heights[column - 1]);
  }
  fmt::print("{} (E is the elbow)\n", view.with_faults ? "coverage and faults" : "coverage");
  for (int row = rows - 1; row >= 0; --row) {
    std::string line;
    for (int column = 0; column < columns; ++column) {
      line += heights[column] != row ? ' ' : column == column_of(points[view.elbow]) ? 'E' : '*';
    }
    line.erase(line.find_last_not_of(' ') + 1);
    fmt::print("{:>4} |{}\n", row == rows - 1 ? "100%" : row == 0 ? "0%" : "", line);
  }
  fmt::print("     +{}\n      0{:>{}}\n\n", std::string(columns, '-'),
             fmt::format("cost {}", points.back().cost), columns - 1);
}

ExitCode run_front(const FrontOptions& options) {
  const FrontAlgorithm& algorithm = front_algorithm(options.algorithm);
  const SearchOptions search = search_options(options.source);
  const Problem problem = load_problem(options.source);
  const Front front =
      algorithm.run(problem, Progress("searching").watching(search), options.evolution);
  const std::optional<std::size_t> elbow = elbow_of(front.points, search.with_faults);
  if (options.json) {
    print_front_json(front, elbow);
  } else if (!elbow) {
    fmt::print("0 points: no test covers anything\n");
  } else {
    View view{front, whole_suite(problem), search.with_faults, *elbow};
    view.with_faults &= view.whole.faults != 0;
    if (isatty(STDOUT_FILENO) != 0) print_plot(view);
    const std::size_t shown = print_table(view, options.all);
    fmt::print(
        "{} for {}, {}{}\n", counted(front.points.size(), "point"),
        counted(problem.tests.size(), "test"), front.exact ? "proved exact" : "not proved exact",
        shown < front.points.size() ? fmt::format("; {} shown, --all lists them", shown) : "");
  }
  return ExitCode::success;
}

}  // namespace

Command front_command() {
  const auto options = std::make_shared<FrontOptions>();
  Command command{
      "front",
      "Show the best trade-offs between cost, coverage and past faults",
      "Past faults count by default, if there are any.\n\n"
      "Examples:\n"
      "  paretest front -B build\n"
      "  paretest front --problem suite.json --objectives cost,coverage --json\n"
      "  paretest front --problem suite.json --algorithm nsga2 --seed 7",
      {{"--algorithm", "NAME", "auto (default), greedy, nsga2, vnsga2, exhaustive or hybrid",
        &options->algorithm},
       {"--all", "", "List every point in the table", &options->all},
       {"--json", "", "Print JSON, with each point's tests", &options->json}}};
  command.add(source_options(options->source));
  command.add(evolution_options(options->evolution));
  command.run = [options] { return run_front(*options); };
  return command;
}

}  // namespace paretest
