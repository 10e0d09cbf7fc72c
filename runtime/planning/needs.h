#pragma once

#include <span>

#include "planning/suite.h"

namespace paretest {

/// Fills in `needs` and `divisible`.
///
/// ctest says nothing when a fixture's test is missing, and a test can fail for want of a DEPENDS
/// prerequisite, so a plan brings both along. ctest leaves tests out by name, so launches of one
/// name go together too.
void find_needs(std::span<SuiteLaunch> launches);

}  // namespace paretest
