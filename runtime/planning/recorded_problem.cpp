#include "planning/recorded_problem.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "support/sorted_union.h"

namespace paretest {

Problem grouped_problem(const Suite& suite, const Requirements& requirements) {
  Problem problem{.fault_count = suite.fault_count};
  for (const std::vector<SourceLine>& group : requirements.groups) {
    Weight& weight = problem.weights.emplace_back();
    for (const SourceLine& line : group) weight += requirements.file_weights[line.file];
  }
  for (TestIndex index = 0; index < suite.tests.size(); ++index) {
    problem.tests.push_back(
        {.covers = requirements.covers[index], .faults = suite.tests[index].faults});
  }
  return problem;
}

Problem line_problem(const Suite& suite, const Requirements& requirements) {
  struct Line {
    SourceLine place;
    std::uint32_t group = 0;
  };
  std::vector<Line> lines;
  for (std::uint32_t group = 0; group < requirements.groups.size(); ++group) {
    for (const SourceLine& place : requirements.groups[group]) lines.push_back({place, group});
  }
  std::ranges::sort(lines, [&](const Line& one, const Line& other) {
    return std::tie(requirements.files[one.place.file], one.place.line) <
           std::tie(requirements.files[other.place.file], other.place.line);
  });

  Problem problem{.fault_count = suite.fault_count};
  std::vector<std::vector<std::uint32_t>> members(requirements.groups.size());
  for (const Line& line : lines) {
    members[line.group].push_back(problem.weights.size());
    problem.weights.push_back(requirements.file_weights[line.place.file]);
    problem.labels.push_back(requirements.label(line.place));
  }
  SortedUnion covered(lines.size());
  for (TestIndex index = 0; index < suite.tests.size(); ++index) {
    const Test& test = suite.tests[index];
    problem.tests.push_back({test.name, static_cast<Cost>(test.instructions),
                             covered.of(members, requirements.covers[index]), test.faults});
  }
  return problem;
}

Problem recorded_problem(const fs::path& folder, const std::string& build_type) {
  const Build build = read_build(folder, build_type);
  Workspace workspace(build);
  const Suite suite = load_build_suite(workspace);
  const auto uncounted =
      std::ranges::count_if(suite.tests, [](const Test& test) { return !test.counted(); });
  if (uncounted > 0) {
    fmt::print(stderr,
               "paretest: note: no instructions or lines are recorded for {} of {}, so their costs "
               "are estimated from their times\n",
               uncounted, counted(suite.tests.size(), "test"));
  }
  return line_problem(suite, find_requirements(suite, workspace));
}

}  // namespace paretest
