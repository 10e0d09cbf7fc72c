#pragma once

// The GNU assembler finds a section by searching all those of its name. With a table and counters
// for each of n COMDAT groups, that takes time in n squared: 0.4 s for 5,000 templates. So the pass
// gives its sections numbered names, and cuts the numbers off in the finished object.

#include <cstddef>
#include <string>
#include <string_view>

#include "support/files.h"

namespace paretest::instrument {

/// The name under which the assembler gets chunk `chunk` of the section `name`.
[[nodiscard]] std::string numbered_section(std::string_view name, std::size_t chunk);

/// Cuts the numbers off in place. Returns false if `object` is no 64-bit ELF file that can be
/// changed.
[[nodiscard]] bool restore_section_names(const fs::path& object);

}  // namespace paretest::instrument
