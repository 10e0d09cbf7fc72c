#pragma once

#include "support/files.h"

namespace paretest {

/// A new, private, temporary folder, which goes with its contents when this object does.
class ScratchFolder {
 public:
  /// Throws UserError if it cannot be made.
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace paretest
