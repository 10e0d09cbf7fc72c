#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "recording/footprints.h"

namespace paretest {

/// Anything through which one test of a process can leave state for another: a global or a file.
using Carrier = std::uint64_t;

/// A carrier that can hold the result of only a part of a test's work.
struct NarrowUse {
  Carrier carrier = 0;
  Footprint work;
  std::vector<Carrier> sources;  ///< The carriers that this part touched.
};

/// A test, or the set-up of a suite, in a process that it shares.
struct Sharer {
  std::vector<SharedFootprint> footprints;
  std::vector<Carrier> carriers;       ///< Those that it touched and that can hold any of its work.
  std::vector<NarrowUse> narrow_uses;  ///< A carrier is narrow for all sharers or for none.
};

/// Follows the work of the tests of one process through the state that they share.
class SharedState {
 public:
  explicit SharedState(FootprintPool& pool);
  ~SharedState();

  /// Takes the sharers in the order that they ran. Returns footprints that hold every block and
  /// input of the earlier ones whose work could have reached this one, along any chain of carriers.
  [[nodiscard]] std::vector<SharedFootprint> inherit(const Sharer& sharer);

 private:
  class Logs;

  FootprintPool& pool_;
  std::unique_ptr<Logs> logs_;
};

}  // namespace paretest
