#pragma once

// Shards agree because they plan from the same history. Where they take turns on one history file,
// the first one's run changes what the next would plan. So the history keeps the first one's deal
// until the last has run. A shard that cannot follow the open deal divides the tests by name.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "history/runs.h"

namespace paretest {

/// How the tests of one plan are divided among its shards.
struct Deal {
  Digest digest = 0;  ///< Of the shares, and of the last run before them.
  Digest terms = 0;   ///< Of the build, tests and settings that it holds for.
  /// For each shard, the place_of() each of its tests. Empty if they went by their names alone.
  std::vector<std::vector<Digest>> shares;
};

/// The shards of the deal of `run` of which `runs` has no complete run. Ascending, from 0.
[[nodiscard]] std::vector<std::size_t> missing_shards(const Run& run, std::span<const Run> runs);

[[nodiscard]] std::optional<Deal> read_open_deal(History& history,
                                                 const std::string& configuration);

/// If `run` is a shard, keeps its `deal` while others are to come. It takes the place of any other,
/// unless it goes by name and the other has shares for the same build.
void note_deal(History& history, const Run& run, const Deal& deal, std::span<const Run> earlier);

}  // namespace paretest
