#pragma once

#include <string>

#include "planning/requirements.h"

namespace paretest {

/// An lcov tracefile with a section for each test and each file that it reaches. A count is 1, not
/// the number of executions. A last, nameless section lists the lines that no test reaches.
[[nodiscard]] std::string lcov_tracefile(const Suite& suite, const Requirements& requirements,
                                         Workspace& workspace);

}  // namespace paretest
