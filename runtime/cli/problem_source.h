#pragma once

// What `select`, `front`, `minimize` and `compare` share: where the problem comes from, and how
// to search it.

#include <optional>
#include <string>
#include <vector>

#include "cli/build_options.h"
#include "selection/algorithms.h"

namespace paretest {

/// The shared options as typed. Empty means not given.
struct ProblemSource {
  BuildOptions build;
  std::string problem;
  std::string objectives;
  std::optional<std::uint64_t> seed;
  std::optional<double> time_limit_s;
  std::optional<double> effort;
  std::optional<std::uint64_t> fault_percent;
};

/// The options that fill `source`, which must outlive them.
[[nodiscard]] std::vector<Option> source_options(ProblemSource& source);

/// The options of the genetic algorithms, likewise.
[[nodiscard]] std::vector<Option> evolution_options(Evolution& evolution);

/// Throws UserError for a mistyped value.
[[nodiscard]] SearchOptions search_options(const ProblemSource& source);

/// Reads the problem file, or else the problem that the build's history holds.
[[nodiscard]] Problem load_problem(const ProblemSource& source);

}  // namespace paretest
