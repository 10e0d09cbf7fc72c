#pragma once

#include <string>
#include <string_view>

#include "instrument/describe.h"

namespace paretest::instrument {

/// The compiler's output with a counter in each block, followed by the counters and the table.
/// The object needs restore_section_names(). Throws NotUnderstood if the file must be left alone.
[[nodiscard]] std::string instrumented(std::string_view text, const Origin& origin);

/// Assembly that records a file as left alone. It goes after the file's own text.
/// `path` is empty for standard input.
[[nodiscard]] std::string unknown_unit_record(std::string_view text, const fs::path& path,
                                              std::string_view reason, const Origin& origin);

}  // namespace paretest::instrument
