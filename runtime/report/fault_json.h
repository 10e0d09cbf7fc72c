#pragma once

// The ledger and the backtest as JSON, with the keys that docs/faults.md lists.

#include <nlohmann/json_fwd.hpp>
#include <span>

#include "backtest/replay.h"
#include "history/faults.h"
#include "report/json.h"

namespace paretest {

/// `text` with a replacement character for whatever is not UTF-8.
[[nodiscard]] std::string as_utf8(const std::string& text);

[[nodiscard]] Json run_json(const Run& run);

[[nodiscard]] Json fault_json(const Evidence& evidence, const Fault& fault);

/// The first failure of a streak, with its message.
[[nodiscard]] Json failure_json(Evidence& evidence, const Streak& streak);

[[nodiscard]] Json flaky_json(const Evidence& evidence, const FlakyTest& flaky);

[[nodiscard]] Json backtest_json(const Replay& replay, double confidence,
                                 std::span<const double> budgets);

}  // namespace paretest
