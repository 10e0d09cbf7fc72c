#pragma once

// Digests of what lies at a path. None of them throws, blocks on a pipe or depends on a time stamp.

#include <cstdint>
#include <optional>

#include "support/digest.h"
#include "support/files.h"

namespace paretest {

/// Whether the path is a file, a folder, something else or nothing.
[[nodiscard]] Digest presence_digest(const fs::path& path);

/// A file's bytes or a folder's names. The presence of anything else.
[[nodiscard]] Digest content_digest(const fs::path& path);

/// As content_digest(), with the content of every file in a folder, at any depth.
[[nodiscard]] Digest tree_digest(const fs::path& path);

/// Nanoseconds since 1970.
struct FileTimes {
  std::int64_t modified_ns = 0;
  std::int64_t touched_ns = 0;  ///< Also moved by a rename or a copy that keeps the other time.
};

/// Nothing if the path does not exist.
[[nodiscard]] std::optional<FileTimes> file_times(const fs::path& path);

}  // namespace paretest
