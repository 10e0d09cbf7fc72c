#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace paretest {

namespace fs = std::filesystem;

/// The whole of a file or pipe. Throws UserError if it cannot be read.
[[nodiscard]] std::string read_file(const fs::path& path);

/// Publishes `bytes` by rename, so that readers see the old file or the new one, never a part.
/// Throws UserError, leaving the old file as it was.
void write_file(const fs::path& path, std::string_view bytes);

}  // namespace paretest
