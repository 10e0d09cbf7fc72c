#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "instrument/assembly.h"

namespace paretest::instrument {

/// Instructions that run together: control enters at the first only, and leaves after the last.
/// A call ends a block, since it may throw or exit.
struct MachineBlock {
  std::uint32_t begin = 0;  ///< Indexes the routine's instructions.
  std::uint32_t end = 0;
  std::uint32_t marks_begin = 0;  ///< Indexes the routine's line marks.
  std::uint32_t marks_end = 0;
  std::size_t counter_offset = 0;  ///< Where in the file its increment goes.
  bool flags_are_live = false;     ///< There.
  bool frame_is_on_stack = false;  ///< There.
};

/// The blocks of each routine, in order. They do not depend on debug information.
[[nodiscard]] std::vector<std::vector<MachineBlock>> find_blocks(const Assembly& assembly);

/// The symbol that a call or jump names as its target, with aliases kept.
[[nodiscard]] std::optional<SymbolId> named_target(const Routine& routine,
                                                   const Instruction& instruction);

/// The instruction that a jump to `symbol` leads to, if it is a label of routine `routine`.
[[nodiscard]] std::optional<std::uint32_t> position_in(const Assembly& assembly,
                                                       std::size_t routine, SymbolId symbol);

}  // namespace paretest::instrument
