#pragma once

#include <span>
#include <vector>

#include "planning/suite.h"

namespace paretest {

/// The other cases whose work `tests` may inherit through a global or a file that they share in one
/// process. Without them a test can pass where the whole program fails, or the reverse.
///
/// For each function in what the tests inherit, it gives the first case that executes it.
[[nodiscard]] std::vector<TestIndex> donors_of(const Suite& suite,
                                               std::span<const TestIndex> tests);

/// The cases that touch globals in a launch where a change may reach a case that inherits state.
/// What they do to one another shows only if they run in one process.
[[nodiscard]] std::vector<TestIndex> sharers_of_changed_state(const Suite& suite);

}  // namespace paretest
