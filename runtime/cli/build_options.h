#pragma once

// What the commands that work on a build share.

#include <string>
#include <vector>

#include "cli/command.h"
#include "project/build.h"

namespace paretest {

/// -B and -C as typed. Empty means not given.
struct BuildOptions {
  std::string folder;
  std::string build_type;

  [[nodiscard]] fs::path folder_or_here() const { return folder.empty() ? "." : folder; }
  [[nodiscard]] Build read() const { return read_build(folder_or_here(), build_type); }

  /// False outside a build if PARETEST_DB alone names the history, for commands that only read it.
  [[nodiscard]] bool needs_build() const;
  [[nodiscard]] fs::path history() const;
};

/// The options that fill `options`, which must outlive them.
[[nodiscard]] std::vector<Option> build_options(BuildOptions& options);

/// Writes the file that --output names, or standard output for "-". Throws UserError if that would
/// replace a history.
void write_output(const fs::path& path, std::string_view text);

}  // namespace paretest
