#include "problem_file/amounts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "support/numbers.h"
#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

/// Empty unless all of `text` is a finite number that is not negative.
template <typename Number>
std::optional<Number> amount(std::string_view text) {
  const std::optional<Number> value = parse_number<Number>(trimmed(text));
  return value && *value >= 0 && std::isfinite(*value) ? value : std::nullopt;
}

/// Works in whole billionths, since in floating point 7% of 100 is more than 7.
std::optional<std::int64_t> share_of(std::string_view text, std::int64_t whole, bool round_up) {
  constexpr std::int64_t billion = 1'000'000'000;
  text = trimmed(text);
  if (!text.ends_with('%')) return std::nullopt;
  const std::optional<double> percent = amount<double>(text.substr(0, text.size() - 1));
  if (!percent || *percent > 100) return std::nullopt;
  const std::int64_t parts = std::llround(*percent * (billion / 100.0));
  return whole / billion * parts +
         (whole % billion * parts + (round_up ? billion - 1 : 0)) / billion;
}

}  // namespace

Cost parse_cost(std::string_view text, Cost whole) {
  if (const auto cost = amount<Cost>(text)) return *cost;
  if (const auto cost = amount<double>(text)) {
    return static_cast<Cost>(std::min(*cost, static_cast<double>(max_total_cost)));
  }
  if (const auto cost = share_of(text, whole, false)) return *cost;
  throw UserError{ExitCode::usage,
                  text.empty() ? "no --budget is given"
                               : fmt::format("'{}' is not a budget for a problem file", text),
                  "give --budget a number in the file's cost unit, such as 1200, or a share of "
                  "its total cost, such as 10%"};
}

Weight parse_coverage(std::string_view text, Weight whole) {
  if (const auto coverage = share_of(text, whole, true)) return *coverage;
  throw UserError{ExitCode::usage, fmt::format("--coverage '{}' is not a share", text),
                  "give a share of the whole suite's coverage from 0% to 100%, such as 95%"};
}

}  // namespace paretest
