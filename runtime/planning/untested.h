#pragma once

#include <string>
#include <vector>

#include "planning/suite.h"

namespace paretest {

/// The new and changed functions that no test of the suite executes, as "name (file:line)".
/// Empty if the user's filters hide some recorded tests, which might execute them.
[[nodiscard]] std::vector<std::string> untested_functions(const Suite& suite, Workspace& workspace);

}  // namespace paretest
