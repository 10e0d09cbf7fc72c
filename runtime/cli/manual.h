#pragma once

// Texts made from the commands' own descriptions. Commands without a summary are left out.

#include <string>
#include <vector>

#include "cli/command.h"

namespace paretest {

/// paretest(1), in roff.
[[nodiscard]] std::string manual_page(const std::vector<Command>& commands);

/// A script that teaches bash to complete commands and options.
[[nodiscard]] std::string bash_completion(const std::vector<Command>& commands);

/// The same for zsh's completion system, with each word's description.
[[nodiscard]] std::string zsh_completion(const std::vector<Command>& commands);

}  // namespace paretest
