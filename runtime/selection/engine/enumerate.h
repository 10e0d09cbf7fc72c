#pragma once

#include "selection/engine/goal.h"

namespace paretest {

/// A model this small is enumerated if branch and bound does not settle it. That happens when costs
/// or weights span so many digits that the relaxation cannot tell subsets apart.
inline constexpr std::uint32_t small_model_tests = 26;

/// Offers `goal` every subset that it could want. False if the effort ran out first.
/// The work may double with each test.
bool enumerate(const Model& model, Goal& goal, Effort& effort);

}  // namespace paretest
