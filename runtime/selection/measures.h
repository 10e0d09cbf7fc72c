#pragma once

#include <optional>
#include <span>

#include "selection/problem.h"

namespace paretest {

/// The point of a front after which further cost buys much less: with cost and value each scaled
/// to run from 0 at the empty subset to 1 at the last point, the one whose value most exceeds its
/// cost. With faults, value is the mean of the shares of coverage and faults.
/// Empty for an empty front.
[[nodiscard]] std::optional<std::size_t> elbow_of(std::span<const Subset> front, bool with_faults);

/// A point's value as `elbow_of` takes it, as a share of that of `whole`.
[[nodiscard]] double value_share(const Subset& point, const Subset& whole, bool with_faults);

/// The share of the box between the empty subset and `whole` that `front`, which is cheapest first,
/// dominates. With faults, it is the mean over the numbers of faults from 0 to all.
[[nodiscard]] double hypervolume(std::span<const Subset> front, const Subset& whole,
                                 bool with_faults);

/// Measurements of one thing in several runs.
struct Sample {
  std::size_t size = 0;
  double mean = 0;
  double deviation = 0;
};

[[nodiscard]] Sample sample_of(std::span<const double> values);

struct WelchTest {
  double t = 0;  ///< Infinite if the means differ and neither sample varies.
  double p = 1;  ///< Two-sided.
};

/// Welch's t-test for a difference of means. A sample of one is taken to be exact.
[[nodiscard]] WelchTest welch_test(const Sample& first, const Sample& second);

}  // namespace paretest
