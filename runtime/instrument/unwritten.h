#pragma once

#include <string_view>

#include "instrument/assembly.h"

namespace paretest::instrument {

/// Makes a constant of each local variable that the file only ever loads, such as
/// `static const char* name = "x"` or a lookup table that lacks its `const`. It cannot carry state
/// from one test to another. `text` is the file that `assembly` was read from.
void treat_unwritten_as_constant(Assembly& assembly, std::string_view text);

}  // namespace paretest::instrument
