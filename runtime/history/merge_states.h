#pragma once

#include "history/test_names.h"

namespace paretest {

/// Takes from `from` each launch and test state that is newer than that of `into`.
/// Returns the number of test states that changed.
std::size_t merge_states(History& from, History& into, TestNames& into_names);

}  // namespace paretest
