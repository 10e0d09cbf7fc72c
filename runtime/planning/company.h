#pragma once

#include <span>

#include "planning/suite.h"

namespace paretest {

/// Raises the cases of one launch that share state, where the recordings cannot show what the cases
/// before them now leave: they have changed places, or have never run in full company.
/// `tests` are in their present order, and `recorded_order` is LaunchState::cases.
void spread_through_company(std::span<Test> tests, std::span<const Digest> recorded_order);

}  // namespace paretest
