#pragma once

#include <vector>

#include "selection/engine/model.h"

namespace paretest {

/// Each list as a set of indexes below `width`. Throws UserError if that takes too much memory.
[[nodiscard]] std::vector<Bits> bit_rows(const Lists& lists, std::size_t width);

}  // namespace paretest
