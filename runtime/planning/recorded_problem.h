#pragma once

#include <string>

#include "planning/requirements.h"
#include "selection/problem.h"

namespace paretest {

/// A suite as a problem, with a requirement for each line and instructions as cost. Its tests are
/// the suite's, in order.
[[nodiscard]] Problem line_problem(const Suite& suite, const Requirements& requirements);

/// The same with a weighted requirement for each group of lines, and no names, labels or costs.
[[nodiscard]] Problem grouped_problem(const Suite& suite, const Requirements& requirements);

/// line_problem() of the build that `folder` lies in. Throws UserError if nothing is recorded.
[[nodiscard]] Problem recorded_problem(const fs::path& folder, const std::string& build_type);

}  // namespace paretest
