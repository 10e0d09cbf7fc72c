#pragma once

#include "selection/engine/goal.h"

namespace paretest {

/// Offers `goal` every subset that it could want. False if the effort ran out first.
/// The work may double with each test.
bool enumerate(const Model& model, Goal& goal, Effort& effort);

}  // namespace paretest
