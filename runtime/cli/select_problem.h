#pragma once

#include <string>

#include "cli/problem_source.h"

namespace paretest {

/// Does all of `paretest select --problem FILE --budget N`, where N is in the file's cost unit.
[[nodiscard]] ExitCode select_from_problem(const ProblemSource& source, const std::string& budget,
                                           bool json);

}  // namespace paretest
