#pragma once

// Keeps shards in agreement when they take turns on one history, or have each added a run to a
// history of their own: see history/deal.h.

#include <optional>
#include <vector>

#include "planning/allocation.h"
#include "planning/plan.h"

namespace paretest {

/// The tests of each shard.
using Shares = std::vector<std::vector<TestIndex>>;

/// Empty if the request is not for a shard.
[[nodiscard]] Deal deal_of(const Suite& suite, const PlanRequest& request,
                           const Allocation& allocation);

/// The shares of the suite's open deal, if that is for this build and these settings, and still
/// waits for the shard of `request`.
[[nodiscard]] std::optional<Shares> shares_to_follow(const Suite& suite,
                                                     const PlanRequest& request);

/// Whether the history has a round of shards of which it lacks some, and which this one cannot
/// follow. Its siblings may then each have another history, so only names can divide the tests.
[[nodiscard]] bool starts_from_a_lone_shard(const Suite& suite, const PlanRequest& request);

/// For such a shard: the tests that fall to it whatever the history, and those that last failed.
[[nodiscard]] std::vector<TestIndex> share_by_name(const Suite& suite, const Shard& shard);

}  // namespace paretest
