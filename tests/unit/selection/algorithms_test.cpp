#include "selection/algorithms.h"

#include <gtest/gtest.h>

#include "selection/examples.h"
#include "support/user_error.h"

namespace paretest {
namespace {

using Tests = std::vector<TestIndex>;

std::vector<Triple> front_by(std::string_view name, const Problem& problem,
                             const SearchOptions& options = {}, const Evolution& evolution = {}) {
  return triples_of(front_algorithm(name).run(problem, options, evolution).points, true);
}

Tests minimum_by(std::string_view name, const Problem& problem) {
  return minimize_algorithm(name).run(problem, whole_suite(problem).coverage, {}, {}).tests;
}

TEST(Algorithms, ReproduceThePapersExample) {
  EXPECT_EQ(front_by("greedy", paper_example()), (std::vector<Triple>{{4, 8, 0}, {9, 10, 0}}));
  for (const char* name : {"nsga2", "vnsga2", "hybrid"}) {
    EXPECT_EQ(front_by(name, paper_example()), front_by("exhaustive", paper_example())) << name;
  }
}

TEST(Algorithms, GreedyAddsTheSharesOfCoverageAndFaults) {
  const Problem problem = problem_of({{"", 1, {0, 1, 2}}, {"", 1, {3}, {0}}});
  EXPECT_EQ(front_by("greedy", problem), (std::vector<Triple>{{1, 1, 1}, {2, 4, 1}}));
  EXPECT_EQ(front_by("greedy", problem, {.with_faults = false}).front(), Triple(1, 3, 0));
}

TEST(Algorithms, EvolutionFindsTheWholeFrontOfASmallSuite) {
  const Problem problem = random_problem(5, 12, 30);
  for (const char* name : {"nsga2", "vnsga2"}) {
    EXPECT_EQ(front_by(name, problem), front_by("exhaustive", problem)) << name;
  }
}

TEST(Algorithms, FollowTheirSeed) {
  const Problem problem = random_problem(2, 90, 200);
  const Evolution brief{.population = 30, .generations = 5};
  for (const char* name : {"nsga2", "vnsga2"}) {
    const auto first = front_by(name, problem, {.seed = 1}, brief);
    EXPECT_EQ(first, front_by(name, problem, {.seed = 1}, brief));
    EXPECT_NE(first, front_by(name, problem, {.seed = 2}, brief));
  }
}

TEST(Algorithms, WeightedGreedyFollowsWeightsAndTakesTheFirstOfEquals) {
  Problem problem = problem_of({{"", 1, {0, 1}}, {"", 1, {2}}, {"", 1, {2}}});
  problem.weights[2] = 5;
  EXPECT_EQ(minimize_algorithm("greedy").run(problem, 5, {}, {}).tests, Tests{1});
}

TEST(Algorithms, DelayedGreedyAvoidsTheRedundantFirstChoice) {
  const Problem problem = problem_of(
      {{"", 1, {0, 1, 2}}, {"", 1, {0, 3}}, {"", 1, {1, 4}}, {"", 1, {2, 5}}, {"", 1, {4}}});
  EXPECT_EQ(minimum_by("greedy", problem), (Tests{0, 1, 2, 3}));
  EXPECT_EQ(minimum_by("delayed-greedy", problem), (Tests{1, 2, 3}));
}

TEST(Algorithms, HgsServesRareRequirementsFirst) {
  // Test 4 is essential. Test 1 has both of the requirements that only two tests cover.
  const Problem problem = problem_of(
      {{"", 1, {1, 3, 4}}, {"", 9, {1, 2}}, {"", 1, {2, 3, 4}}, {"", 1, {3, 4}}, {"", 1, {0}}});
  EXPECT_EQ(minimum_by("hgs", problem), (Tests{0, 1, 4}));
}

TEST(Algorithms, AllGiveTruthfulAnswersOnAnyProblem) {
  const Evolution brief{.population = 12, .generations = 6};
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    const Problem problem = random_problem(seed, seed % 14, seed % 23);
    const bool with_faults = seed % 2 == 0;
    for (const FrontAlgorithm& algorithm : front_algorithms()) {
      const Front front = algorithm.run(problem, {.with_faults = with_faults}, brief);
      EXPECT_EQ(triples_of(front.points, with_faults), slow_front(front.points, with_faults));
      for (const Subset& point : front.points) EXPECT_TRUE(is_truthful(problem, point));
    }
    const Weight coverage = whole_suite(problem).coverage / (1 + seed % 2);
    for (const MinimizeAlgorithm& algorithm : minimize_algorithms()) {
      const Subset subset = algorithm.run(problem, coverage, {.with_faults = false}, brief);
      EXPECT_TRUE(is_truthful(problem, subset)) << algorithm.name;
      EXPECT_GE(subset.coverage, coverage) << algorithm.name;
    }
  }
}

TEST(Algorithms, RefuseUnknownNamesAndSettings) {
  EXPECT_THROW((void)front_algorithm("hgs"), UserError);
  EXPECT_THROW((void)front_by("nsga2", paper_example(), {}, {.population = 0}), UserError);
}

}  // namespace
}  // namespace paretest
