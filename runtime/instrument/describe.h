#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "instrument/assembly.h"
#include "instrument/blocks.h"
#include "instrument/origin.h"

namespace paretest::instrument {

/// The table records and counters that the linker must keep or drop together.
struct Chunk {
  std::string_view group;  ///< Empty for all that is outside COMDAT groups.
  ByteWriter records;
  std::size_t counter_count = 0;
};

/// Where a routine's first counter is.
struct CounterPlace {
  std::size_t chunk = 0;
  std::size_t index = 0;
};

struct Description {
  Digest unit_id = 0;
  std::vector<Chunk> chunks;           ///< The first is that of no group.
  std::vector<CounterPlace> counters;  ///< For each routine.
};

/// Writes the table of a file. `blocks` is from find_blocks().
[[nodiscard]] Description describe(const Assembly& assembly,
                                   const std::vector<std::vector<MachineBlock>>& blocks,
                                   const Origin& origin);

}  // namespace paretest::instrument
