#pragma once

#include "program/program.h"
#include "project/build.h"
#include "recording/recording.h"

namespace paretest {

/// The build as it is on disk now. Reads each program and input once, on first use.
class Workspace {
 public:
  explicit Workspace(const Build& build);

  [[nodiscard]] const Build& build() const;

  /// The program made of these portable paths, or null if one cannot be read.
  [[nodiscard]] const Program* program(const std::vector<std::string>& modules);

  /// Today's digest of an input.
  [[nodiscard]] Digest input_digest(InputKind kind, const std::string& portable_path);
};

}  // namespace paretest
