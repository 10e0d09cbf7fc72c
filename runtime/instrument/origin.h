#pragma once

#include <string>

#include "support/files.h"
#include "support/root_marks.h"

namespace paretest::instrument {

/// Where a file is compiled.
class Origin {
 public:
  /// `folder` is the compiler's working folder.
  Origin(const fs::path& source_root, const fs::path& build_root, fs::path folder)
      : source_root_(source_root), roots_(source_root, build_root), folder_(std::move(folder)) {}

  [[nodiscard]] const RootMarks& roots() const { return roots_; }
  [[nodiscard]] const fs::path& folder() const { return folder_; }

  /// A path from the compiler as tables hold it: absolute, lexically normal and portable. A source
  /// that -ffile-prefix-map has renamed gets its real path back.
  [[nodiscard]] std::string portable_path(const fs::path& path) const;

 private:
  fs::path source_root_;
  RootMarks roots_;
  fs::path folder_;
};

}  // namespace paretest::instrument
