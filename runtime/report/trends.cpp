#include "report/trends.h"

#include <algorithm>
#include <limits>

namespace paretest {
namespace {

constexpr std::size_t trend_length = 24;
constexpr std::size_t baseline_length = 5;
constexpr double least_ratio = 1.2;
constexpr double least_rise = 10'000;

}  // namespace

std::vector<Trend> read_trends(const Evidence& evidence, const std::string& configuration) {
  std::vector<Trend> trends(evidence.names().size());
  for (RunIndex run = std::ssize(evidence.runs()) - 1; run >= 0; --run) {
    if (evidence.runs()[run].configuration != configuration) continue;
    // Verdicts are far quicker to read than results, most of which are too old to be wanted.
    const std::vector<Verdict> verdicts = evidence.verdicts(run);
    bool is_wanted = false;
    for (TestId test = 0; test < trends.size() && !is_wanted; ++test) {
      is_wanted = verdicts[test].passed() ? trends[test].samples.size() < trend_length
                                          : verdicts[test].bits != 0 && !trends[test].outcome;
    }
    if (!is_wanted) continue;

    for (const Result& result : evidence.results(run)) {
      Trend& trend = trends[result.test];
      if (trend.last_run <= run) {
        trend.last_run = run;
        trend.outcome = result.outcome;
      }
      const bool has_sample = !trend.samples.empty() && trend.samples.back().run == run;
      if (result.outcome == Outcome::passed && !has_sample && trend.samples.size() < trend_length) {
        trend.samples.push_back({run, result.novelty, result.wall_us, result.instructions});
      }
    }
  }
  for (Trend& trend : trends) std::ranges::reverse(trend.samples);
  return trends;
}

std::optional<CostRegression> find_cost_regression(std::span<const CostSample> samples) {
  double least_since = std::numeric_limits<double>::max();
  for (std::size_t index = samples.size(); index-- > 1;) {
    if (!samples[index].instructions) break;
    least_since = std::min(least_since, static_cast<double>(*samples[index].instructions));
    if (samples[index].novelty == Novelty::unchanged) continue;
    double most_before = 0;
    for (std::size_t before = index - std::min(index, baseline_length); before < index; ++before) {
      most_before = std::max<double>(most_before, samples[before].instructions.value_or(0));
    }
    if (most_before > 0 && least_since >= most_before * least_ratio &&
        least_since >= most_before + least_rise) {
      return CostRegression{samples[index].run, least_since / most_before};
    }
  }
  return std::nullopt;
}

}  // namespace paretest
