#pragma once

// A run's folder is <build>/paretest/runs/<start in microseconds>-<ctest's process id>. It holds
// the ticket, the plan and the spool files, and goes once the run is in the history.

#include <vector>

#include "support/files.h"
#include "support/units.h"

namespace paretest {

class RunFolder {
 public:
  explicit RunFolder(fs::path path) : path_(std::move(path)) {}

  /// The folder that the hook script named for the ctest that started this process.
  /// Throws UserError if no ctest did.
  [[nodiscard]] static RunFolder current();

  [[nodiscard]] const fs::path& path() const { return path_; }
  [[nodiscard]] fs::path build_root() const;
  [[nodiscard]] Microseconds started_us() const;

  /// The other folders of this build, oldest first.
  [[nodiscard]] std::vector<RunFolder> others() const;
  /// Whether its ctest is running where this process can see it. Only for one of others().
  [[nodiscard]] bool has_local_ctest() const;
  /// Whether discard() has begun on it.
  [[nodiscard]] bool is_discarded() const;

  /// Marks it as under way for as long as the calling ctest lives. Comes before all other use.
  void claim() const;

  void remove() const;
  /// The same for a run that is stored, without keeping ctest waiting.
  void discard() const;

 private:
  fs::path path_;
};

}  // namespace paretest
