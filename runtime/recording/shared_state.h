#pragma once

#include <cstdint>
#include <vector>

#include "recording/footprints.h"

namespace paretest {

/// Anything through which one test of a process can leave state for another: a global or a file.
using Carrier = std::uint64_t;

/// A test, or the set-up of a suite, in a process that it shares.
struct Sharer {
  std::vector<SharedFootprint> footprints;
  std::vector<Carrier> carriers;  ///< Those that it touched. May repeat.
};

/// For each sharer, given in the order that they ran: footprints that hold every function and input
/// of the earlier sharers whose work could have reached it, along any chain of carriers. Of each
/// function they hold the blocks of its first execution.
[[nodiscard]] std::vector<std::vector<SharedFootprint>> inherited_work(
    const std::vector<Sharer>& sharers, FootprintPool& pool);

}  // namespace paretest
