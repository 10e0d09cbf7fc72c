#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace paretest {

using Cost = std::int64_t;
using Weight = std::int64_t;
using TestIndex = std::uint32_t;

/// A problem's costs and weights may sum to these at most, so that no sum of them overflows.
inline constexpr Cost max_total_cost = 4'000'000'000'000'000'000;
inline constexpr Weight max_total_weight = 1'000'000'000'000'000'000;

/// One test of a problem. Both lists are ascending and free of repeats.
struct ProblemTest {
  std::string name;
  Cost cost = 0;
  std::vector<std::uint32_t> covers;
  std::vector<std::uint32_t> faults;
};

/// A test selection problem, free of any build or history.
struct Problem {
  std::vector<Weight> weights;      ///< One positive weight per requirement.
  std::vector<std::string> labels;  ///< Empty, or one per requirement.
  std::uint32_t fault_count = 0;
  std::vector<ProblemTest> tests;
};

/// Some tests, and what they cost, cover and reveal together.
struct Subset {
  Cost cost = 0;
  Weight coverage = 0;
  std::uint32_t faults = 0;
  std::vector<TestIndex> tests;
};

/// What `tests` cost, cover and reveal together. The result lists them in ascending order.
[[nodiscard]] Subset evaluate(const Problem& problem, std::span<const TestIndex> tests);

/// The indexes from 0 to `count` - 1.
[[nodiscard]] std::vector<TestIndex> first_indexes(std::size_t count);

/// The subset of all the tests.
[[nodiscard]] Subset whole_suite(const Problem& problem);

}  // namespace paretest
