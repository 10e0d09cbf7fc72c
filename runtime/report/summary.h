#pragma once

// Plans and runs in words.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "planning/plan.h"

namespace paretest {

/// The word for a reason in JSON and in tables.
[[nodiscard]] std::string_view name_of(Reason reason);

/// Why a test is in a plan, or out of it, to follow its name: "failed in its last run".
[[nodiscard]] std::string reason_text(const Test& test, Reason reason);

/// What a plan keeps and what it leaves out, a line each. `untested` are the functions whose change
/// no test executes.
[[nodiscard]] std::vector<std::string> plan_summary(const Suite& suite, const Plan& plan,
                                                    const PlanRequest& request,
                                                    std::span<const std::string> untested);

/// A line for each pattern of paretest_pin() and paretest_inputs() that matches no test of `suite`.
[[nodiscard]] std::vector<std::string> stale_patterns(const Build& build, const Suite& suite);

/// "a, b, c and 4 more".
[[nodiscard]] std::string some_of(std::span<const std::string> names);

}  // namespace paretest
