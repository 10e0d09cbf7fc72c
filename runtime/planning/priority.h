#pragma once

#include <array>
#include <span>
#include <vector>

#include "planning/suite.h"

namespace paretest {

/// How likely a test is to fail, from most to least.
enum class Tier { last_failed, is_new, direct, indirect, unknown, unaffected };

inline constexpr std::array<Tier, 6> all_tiers = {
    Tier::last_failed, Tier::is_new, Tier::direct, Tier::indirect, Tier::unknown, Tier::unaffected};

[[nodiscard]] Tier tier_of(const Test& test);

/// A problem over the suite's tests whose requirements are what changed: the blocks that tests had
/// executed in changed functions, those functions themselves, and changed inputs. It has no costs.
[[nodiscard]] Problem change_problem(const Suite& suite);

/// Gives each test that has no recorded coverage a requirement of its own, worth as much as the
/// code that a typical test alone reaches: what is unknown is not worthless.
void value_unrecorded(const Suite& suite, Problem& problem);

/// Sorts `tests` so that those that last ran longest ago come first. Ties are spread over the
/// suite.
void sort_by_waiting(const Suite& suite, std::span<TestIndex> tests);

}  // namespace paretest
