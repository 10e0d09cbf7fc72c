#pragma once

// The cases that a run leaves out pass no state on, so the recordings of the others cannot show
// what they would have inherited. This carries it over from their earlier recordings.

#include "recording/assemble.h"
#include "recording/changes.h"

namespace paretest {

/// Completes `now`, which comes from a run without all the cases of its launch, from `before`.
/// `finder` must know the functions of `before`.
void carry_inheritance(const Recording& before, CaseRecording& now, const FunctionCatalog& catalog,
                       ChangeFinder& finder);

}  // namespace paretest
