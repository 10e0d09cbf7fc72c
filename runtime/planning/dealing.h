#pragma once

// Keeps shards in agreement when they take turns on one history: see history/deal.h.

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

/// Whether the history ends in an earlier round of shards, of which it lacks some. That is the mark
/// of shards that each keep a history of their own.
[[nodiscard]] bool starts_from_a_lone_shard(const Suite& suite, const PlanRequest& request);

}  // namespace paretest
