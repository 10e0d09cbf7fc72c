#pragma once

#include "selection/engine/archive.h"

namespace paretest {

/// Fills `archive` with the front of cost against value, where values are all of one kind.
/// True if it has proved that front complete.
bool trace_front(const Model& model, Archive& archive, std::uint64_t seed, Effort& effort);

}  // namespace paretest
