// A new fault is as likely to fall in one of the n + 1 gaps between the budgets that n past faults
// needed as in another. The k-th smallest of those budgets therefore catches it with probability
// k / (n + 1), whatever their distribution.

#include "backtest/estimates.h"

#include <algorithm>
#include <cmath>

namespace paretest {
namespace {

constexpr double z_95 = 1.959964;
constexpr double slack = 1e-6;  // Keeps rounding from moving a value that is exact.

}  // namespace

Estimate caught_share(std::span<const Trial> trials, Strategy strategy, double budget) {
  if (trials.empty()) return {};
  const auto fits = [&](float needed) { return needed <= budget * (1 + slack); };
  double caught = 0;
  for (const Trial& trial : trials) {
    const std::vector<float>& draws = trial.of(strategy);
    caught += static_cast<double>(std::ranges::count_if(draws, fits)) / draws.size();
  }
  const auto count = static_cast<double>(trials.size());
  const double share = caught / count;
  const double squared = z_95 * z_95;
  const double middle = (caught + squared / 2) / (count + squared);
  const double reach = z_95 * std::sqrt(caught * (1 - share) + squared / 4) / (count + squared);
  return {share, std::clamp(middle - reach, 0.0, share), std::clamp(middle + reach, share, 1.0)};
}

std::size_t faults_needed(double confidence) {
  return static_cast<std::size_t>(std::max(1.0, std::ceil(confidence / (1 - confidence) - slack)));
}

std::optional<double> recommended_budget(std::span<const Trial> faults, double confidence) {
  if (faults.size() < faults_needed(confidence)) return std::nullopt;
  std::vector<double> needed;
  for (const Trial& fault : faults) needed.push_back(fault.of(Strategy::paretest).front());
  std::ranges::sort(needed);
  const auto rank = static_cast<std::size_t>(std::ceil(confidence * (needed.size() + 1) - slack));
  const double budget = needed[std::clamp<std::size_t>(rank, 1, needed.size()) - 1];
  const double scale = std::pow(10, 1 - std::floor(std::log10(budget)));
  return std::min(1.0, std::ceil(budget * scale * (1 - slack)) / scale);
}

}  // namespace paretest
