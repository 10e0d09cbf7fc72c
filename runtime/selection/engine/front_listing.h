#pragma once

#include "selection/engine/archive.h"
#include "selection/front.h"

namespace paretest {

/// The archive's points as subsets of `problem`, of which `submodel` is the archive's model.
[[nodiscard]] Front list_front(const Problem& problem, const Packing& packing,
                               const Submodel& submodel, Archive& archive, bool exact);

}  // namespace paretest
