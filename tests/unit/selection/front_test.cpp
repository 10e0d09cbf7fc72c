#include "selection/front.h"

#include <gtest/gtest.h>

#include "selection/examples.h"
#include "selection/select.h"
#include "support/user_error.h"

namespace paretest {
namespace {

TEST(Front, FindsThePapersTrueFront) {
  const std::vector<Triple> expected{{3, 5, 0}, {4, 8, 0}, {5, 9, 0}, {8, 10, 0}};
  for (const auto search : {pareto_front, exhaustive_front}) {
    const Front front = search(paper_example(), {});
    EXPECT_EQ(triples_of(front.points, true), expected);
    EXPECT_TRUE(front.exact);
  }
}

TEST(Front, MatchesBruteForce) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Problem problem = random_problem(seed, seed % 11, seed % 37);
    const std::vector<Subset> subsets = every_subset(problem);
    for (const bool with_faults : {false, true}) {
      const std::vector<Triple> expected = slow_front(subsets, with_faults);
      EXPECT_EQ(triples_of(non_dominated(subsets, with_faults), with_faults), expected) << seed;
      for (const auto search : {pareto_front, exhaustive_front}) {
        const Front front = search(problem, {.with_faults = with_faults});
        ASSERT_EQ(triples_of(front.points, with_faults), expected) << seed;
        EXPECT_TRUE(front.exact) << seed;
        EXPECT_TRUE(std::ranges::is_sorted(front.points, {}, &Subset::cost)) << seed;
        for (const Subset& point : front.points) ASSERT_TRUE(is_truthful(problem, point)) << seed;
      }
    }
  }
}

// Enumeration shares no search with branch and bound, and at this size the latter has real work.
TEST(Front, MatchesEnumerationAtItsLimit) {
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    const Problem problem = random_problem(seed, max_exhaustive_tests, 70);
    const Front front = pareto_front(problem, {.with_faults = false});
    EXPECT_TRUE(front.exact) << seed;
    EXPECT_EQ(triples_of(front.points, false),
              triples_of(exhaustive_front(problem, {.with_faults = false}).points, false))
        << seed;
  }
}

TEST(Front, ClaimsExactnessOnlyWhenRight) {
  int inexact = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    const Problem problem = random_problem(seed, 18, 50);
    const SearchOptions options{.with_faults = seed % 2 == 0, .effort = 3e-5 * (seed % 20)};
    const Front front = pareto_front(problem, options);
    const auto triples = triples_of(front.points, options.with_faults);
    EXPECT_EQ(triples, slow_front(front.points, options.with_faults)) << seed;
    inexact += !front.exact;
    if (!front.exact) continue;
    EXPECT_EQ(triples, triples_of(exhaustive_front(problem, options).points, options.with_faults));
  }
  EXPECT_GT(inexact, 10);
  EXPECT_LT(inexact, 110);
}

TEST(Front, RepeatsExactly) {
  Problem problem = random_problem(3, 150, 400);
  problem.tests[7].faults = {problem.fault_count++};
  const SearchOptions options{.effort = 0.02};
  const Front first = pareto_front(problem, options);
  EXPECT_TRUE(std::ranges::equal(first.points, pareto_front(problem, options).points, {},
                                 &Subset::tests, &Subset::tests));
}

TEST(Front, ReachesFullCoverageWithNoTimeAtAll) {
  const Problem problem = random_problem(4, 300, 900);
  const Front front = pareto_front(problem, {.with_faults = false, .time_limit_s = 0});
  EXPECT_FALSE(front.exact);
  EXPECT_EQ(front.points.back().coverage, whole_suite(problem).coverage);
}

TEST(Front, ExhaustiveRefusesALargeSuite) {
  EXPECT_THROW((void)exhaustive_front(random_problem(1, max_exhaustive_tests + 1, 9), {}),
               UserError);
}

}  // namespace
}  // namespace paretest
