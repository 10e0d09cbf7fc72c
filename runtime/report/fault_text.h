#pragma once

// The ledger and the backtest in words, for a terminal.

#include <span>
#include <string>
#include <string_view>

#include "backtest/estimates.h"
#include "history/faults.h"

namespace paretest {

/// The budgets at which a backtest is tabulated, as shares of the suite's time.
inline constexpr std::array<double, 8> backtest_budgets = {0.005, 0.01, 0.02, 0.05,
                                                           0.1,   0.2,  0.5,  1};

/// "2027-01-02 14:05", in local time.
[[nodiscard]] std::string date_text(Microseconds time_us);

/// `text` with a space for each control character, so that it stays on one line and cannot steer a
/// terminal.
[[nodiscard]] std::string one_line(std::string_view text);

/// At most `count` lines of a failure's message, each after `indent`. They are its first if it is
/// an assertion's, and otherwise its last, since it is then the test's output.
[[nodiscard]] std::string message_excerpt(const Failure& failure, std::size_t count,
                                          std::string_view indent);

/// What a test did, to follow its name: "timed out".
[[nodiscard]] std::string outcome_text(Outcome outcome);

/// The time from its first failing run to the run that showed it fixed. Empty until then.
[[nodiscard]] std::optional<Microseconds> time_to_fix_us(const Evidence& evidence,
                                                         const Fault& fault);

/// The runs in which any of its tests failed, ascending.
[[nodiscard]] std::vector<RunIndex> failing_runs(const Fault& fault);

[[nodiscard]] std::string fault_table(const Evidence& evidence,
                                      std::span<const Fault* const> faults);

[[nodiscard]] std::string flaky_table(const Evidence& evidence, std::span<const FlakyTest> flaky);

/// All that is known of one fault. Gives the messages of its first few tests.
[[nodiscard]] std::string fault_description(Evidence& evidence, const Fault& fault);

/// One sentence: the budget to use, or why none can be named.
[[nodiscard]] std::string budget_advice(const Replay& replay, double confidence);

[[nodiscard]] std::string backtest_tables(const Replay& replay);

}  // namespace paretest
