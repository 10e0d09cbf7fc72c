// Checks the engine against CBC, on problems beyond the reach of brute force.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "selection/examples.h"
#include "selection/select.h"
#include "support/files.h"
#include "support/scratch_folder.h"

namespace paretest {
namespace {

/// The optimum of `objective` under `limit`, in which C stands for cost and V for coverage.
std::int64_t cbc_optimum(const Problem& problem, const std::string& objective,
                         const std::string& limit) {
  std::vector<std::string> coverers(problem.weights.size());
  std::string cost;
  std::string binaries;
  for (std::size_t test = 0; test < problem.tests.size(); ++test) {
    cost += fmt::format(" + {} x{}\n", problem.tests[test].cost, test);
    binaries += fmt::format(" x{}\n", test);
    for (const auto index : problem.tests[test].covers)
      coverers[index] += fmt::format(" - x{}", test);
  }
  std::string rows;
  std::string coverage;
  std::string bounds;
  for (std::size_t index = 0; index < coverers.size(); ++index) {
    rows += fmt::format(" y{}{} <= 0\n", index, coverers[index]);
    coverage += fmt::format(" + {} y{}\n", problem.weights[index], index);
    bounds += fmt::format(" y{} <= 1\n", index);
  }
  const ScratchFolder folder;
  write_file(folder.path() / "model.lp",
             fmt::format("{}\nSubject To\n {}\n{} - C = 0\n{} - V = 0\n{}Bounds\n{}Binary\n{}End\n",
                         objective, limit, cost, coverage, rows, bounds, binaries));
  const std::string command =
      fmt::format("cd '{}' && cbc model.lp solve solution answer >log", folder.path().string());
  EXPECT_EQ(std::system(command.c_str()), 0) << "is cbc installed?";
  const std::string answer = read_file(folder.path() / "answer");
  EXPECT_TRUE(answer.starts_with("Optimal")) << answer.substr(0, 80);
  return std::llround(std::abs(std::stod(answer.substr(answer.find("value") + 5))));
}

TEST(Cbc, AgreesOnOptima) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = random_problem(seed, 50, 80);
    // CBC's tolerances cannot tell vast numbers apart.
    for (Weight& weight : problem.weights) weight = 1 + weight % 9;
    for (ProblemTest& test : problem.tests) test.cost %= 1000;
    const Subset whole = whole_suite(problem);
    const SearchOptions options{.with_faults = false};

    const Weight coverage = whole.coverage - seed % 2 * 20;
    const Minimum least = minimize(problem, coverage, options);
    EXPECT_TRUE(least.optimal);
    EXPECT_EQ(least.subset.cost,
              cbc_optimum(problem, "Minimize\n C", fmt::format("V >= {}", coverage)));

    const Cost budget = least.subset.cost / 2;
    const Selection best = select_subset(problem, budget, options);
    EXPECT_TRUE(best.optimal);
    EXPECT_EQ(best.subset.coverage,
              cbc_optimum(problem, "Maximize\n V", fmt::format("C <= {}", budget)));
  }
}

}  // namespace
}  // namespace paretest
