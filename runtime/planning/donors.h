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

}  // namespace paretest
