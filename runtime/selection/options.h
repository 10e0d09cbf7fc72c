#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace paretest {

/// Equal problems and options give equal answers on any machine, unless a time limit is reached.
struct SearchOptions {
  bool with_faults = true;  ///< Count past faults as a third objective.
  std::uint64_t seed = 1;
  double effort = 1;  ///< Scales the number of search steps.
  std::optional<double> time_limit_s;
  /// How much the share of faults counts in `select_subset`, from 1 to 99. Coverage has the rest.
  int fault_percent = 50;
  /// Told now and then what share of the work is done, from any thread.
  std::function<void(double)> on_progress;
};

}  // namespace paretest
