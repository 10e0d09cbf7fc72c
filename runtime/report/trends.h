#pragma once

// How each test's cost has moved over its latest runs.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "history/evidence.h"

namespace paretest {

struct CostSample {
  RunIndex run = 0;
  Novelty novelty = Novelty::first;
  Microseconds wall_us = 0;
  std::optional<Instructions> instructions;
};

struct Trend {
  std::optional<Outcome> outcome;  ///< Its latest. Empty if it has no result in the configuration.
  RunIndex last_run = no_run;
  std::vector<CostSample> samples;  ///< Of its latest passes, oldest first.
};

/// Indexed by test.
[[nodiscard]] std::vector<Trend> read_trends(const Evidence& evidence,
                                             const std::string& configuration);

struct CostRegression {
  RunIndex run = 0;
  double ratio = 1;
};

/// The latest change after which a test has always taken a fifth more instructions, and at least
/// 10,000 more, than in any of the five passes before it.
[[nodiscard]] std::optional<CostRegression> find_cost_regression(
    std::span<const CostSample> samples);

}  // namespace paretest
