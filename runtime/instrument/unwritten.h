#pragma once

#include "instrument/assembly.h"

namespace paretest::instrument {

/// Makes a constant of each local variable that the file only ever loads, such as
/// `static const char* name = "x"`. It cannot carry state from one test to another.
void treat_unwritten_as_constant(Assembly& assembly);

}  // namespace paretest::instrument
