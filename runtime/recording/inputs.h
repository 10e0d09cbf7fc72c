#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "recording/file_digest.h"
#include "recording/workspace.h"
#include "spool/trace.h"

namespace paretest {

/// The paths that one process made or overwrote, itself or by redirecting a helper's output.
class Outputs {
 public:
  explicit Outputs(const Trace& trace);

  /// Those of the paths that `activity` wrote or looked at.
  [[nodiscard]] std::vector<std::string> touched_by(const Activity& activity) const;
  /// Whether it made `path`, or a folder around it.
  [[nodiscard]] bool includes(std::string_view path) const;
  /// Whether it made something directly in `folder`.
  [[nodiscard]] bool added_to(const std::string& folder) const { return folders_.contains(folder); }

 private:
  void add(const Activity& activity);
  void add(const Accesses& accesses);
  void add(const std::string& path);

  std::unordered_set<std::string> paths_;
  std::unordered_set<std::string> folders_;
};

/// Turns the files, helper programs and libraries that a run used into inputs. It sees them as they
/// are after the run, so whatever something else altered meanwhile makes a footprint unknown.
class InputFinder {
 public:
  InputFinder(Workspace& workspace, Microseconds run_started_us);

  /// Adds the files that were looked at and the programs that were started.
  void add_accesses(const Accesses& accesses, const Outputs& outputs, Footprint& footprint);

  /// Adds all about a process's loaded files that the fingerprints of its functions leave out.
  void add_modules(const std::vector<LoadedModule>& modules, Footprint& footprint);

 private:
  enum class Use { opened, opened_then_written, listed, probed, missed };

  struct PathFacts {
    std::string portable;
    bool is_ignored = false;
    bool is_temporary = false;
    bool exists = false;
    bool is_folder = false;
    bool touched_in_run = false;
  };

  [[nodiscard]] const PathFacts& facts_of(const std::string& path);
  void add_path(const std::string& path, Use use, const Outputs& outputs, Footprint& footprint);
  void add_command(const std::vector<std::string>& command, const Outputs& outputs,
                   Footprint& footprint);
  [[nodiscard]] const Footprint& helper_footprint(const fs::path& helper);
  void add_library(const fs::path& file, Footprint& footprint);
  void add_link(const fs::path& module, Footprint& footprint);

  Workspace& workspace_;
  std::int64_t run_started_ns_;
  std::unordered_map<std::string, PathFacts> paths_;
  std::unordered_map<std::string, Footprint> helpers_;
};

}  // namespace paretest
