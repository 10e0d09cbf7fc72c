#pragma once

#include <span>
#include <string>
#include <vector>

#include "instrument/assembly.h"
#include "instrument/blocks.h"
#include "instrument/content.h"

namespace paretest::instrument {

/// Describes routines block by block, so that two versions of one can be compared.
class FlowFinder {
 public:
  FlowFinder(const Assembly& assembly, ContentFinder& contents);

  /// A FlowRecord for each block. Empty if the routine never branches, or if control can move
  /// between its blocks in ways that the records would not show.
  [[nodiscard]] std::string of_routine(std::size_t routine, std::span<const MachineBlock> blocks);

 private:
  const Assembly& assembly_;
  ContentFinder& contents_;
  std::vector<bool> is_opaque_;  ///< Of each routine: the address of one of its labels escapes.
};

}  // namespace paretest::instrument
