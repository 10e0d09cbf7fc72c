#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/files.h"

namespace paretest {

/// A set of shards that one of the merged histories ends in, and of which some are absent.
struct IncompleteShards {
  fs::path history;  ///< One that holds a shard of the set.
  std::string configuration;
  std::size_t shard_count = 0;
  std::vector<std::size_t> missing;  ///< From 0.
  /// Another of the histories ends in a missing shard's number, but divided the tests differently.
  bool disagreed = false;
};

struct Merged {
  std::size_t runs_added = 0;
  std::size_t runs = 0;
  std::size_t states_changed = 0;
  std::vector<IncompleteShards> incomplete;
};

/// Adds to `into`, which is created if need be, all that `others` know. One transaction.
/// The result is the same, apart from ids, for any order, grouping or repetition of merges.
/// Throws UserError, having written nothing, if any of the files cannot be used.
Merged merge_histories(const fs::path& into, std::span<const fs::path> others);

}  // namespace paretest
