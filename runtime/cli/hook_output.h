#pragma once

// ctest's hooks talk to the user through ctest, which passes on what they print.

#include <exception>
#include <string_view>

namespace paretest {

void say(std::string_view line);

/// Reports trouble that does not stop the run, and what follows from it.
void warn(const std::exception& trouble, std::string_view consequence);

}  // namespace paretest
