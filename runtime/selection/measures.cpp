#include "selection/measures.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>
#include <set>

namespace paretest {
namespace {

double share(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// The share of the plane of cost and coverage that the points with `faults` or more dominate.
double area(std::span<const Subset> front, const Subset& whole, std::uint32_t faults) {
  double sum = 0;
  Weight reached = 0;
  for (const Subset& point : front) {
    if (point.faults < faults || point.coverage <= reached) continue;
    sum += share(point.coverage - reached, whole.coverage) * (1 - share(point.cost, whole.cost));
    reached = point.coverage;
  }
  return sum;
}

}  // namespace

double value_share(const Subset& point, const Subset& whole, bool with_faults) {
  const double coverage = share(point.coverage, whole.coverage);
  if (!with_faults || whole.faults == 0) return coverage;
  return (coverage + share(point.faults, whole.faults)) / 2;
}

std::optional<std::size_t> elbow_of(std::span<const Subset> front, bool with_faults) {
  if (front.empty()) return std::nullopt;
  const Subset& last = front.back();
  const auto lead = [&](const Subset& point) {
    return value_share(point, last, with_faults) - share(point.cost, last.cost);
  };
  return std::ranges::max_element(front, {}, lead) - front.begin();
}

double hypervolume(std::span<const Subset> front, const Subset& whole, bool with_faults) {
  if (!with_faults) return area(front, whole, 0);
  std::set<std::uint32_t> levels;
  for (const Subset& point : front) levels.insert(point.faults);
  double sum = 0;
  double below = -1;
  for (const std::uint32_t faults : levels) {
    sum += (faults - below) * area(front, whole, faults);
    below = faults;
  }
  return sum / (whole.faults + 1.0);
}

Sample sample_of(std::span<const double> values) {
  if (values.empty()) return {};
  const auto size = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / size;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {values.size(), mean, size > 1 ? std::sqrt(squares / (size - 1)) : 0};
}

WelchTest welch_test(const Sample& first, const Sample& second) {
  double variance = 0;
  double spread = 0;
  for (const Sample& sample : {first, second}) {
    if (sample.size < 2) continue;
    const double part = sample.deviation * sample.deviation / static_cast<double>(sample.size);
    variance += part;
    spread += part * part / static_cast<double>(sample.size - 1);
  }
  const double difference = first.mean - second.mean;
  if (difference == 0) return {};
  if (variance == 0) return {std::copysign(HUGE_VAL, difference), 0};
  const double t = difference / std::sqrt(variance);
  const boost::math::students_t distribution(variance * variance / spread);
  return {t, 2 * boost::math::cdf(distribution, -std::abs(t))};
}

}  // namespace paretest
