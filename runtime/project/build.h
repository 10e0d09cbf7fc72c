#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/root_marks.h"

namespace paretest {

/// An executable or shared library of the user's project.
struct Target {
  std::string name;
  fs::path file;            ///< Absolute, with links resolved.
  bool is_test = false;     ///< Has the listener.
  std::string link_inputs;  ///< Its link flags and link items, as CMake knows them.
};

/// Files that tests read in ways that the recorder cannot see.
struct DeclaredInput {
  std::string tests;  ///< A test pattern.
  fs::path path;      ///< A file or a folder.
};

struct PathWeight {
  std::string path;  ///< A file or folder, relative to the source root.
  std::int64_t weight = 1;
};

/// What the CMake module says about one configuration of a build folder.
struct Build {
  fs::path source_root;
  fs::path build_root;
  std::string build_type;     ///< As `ctest -C` takes it. May be empty.
  std::string configuration;  ///< Keeps recordings apart: build type, compiler and sanitizers.
  fs::path ctest;
  /// The outermost folders in which ctest finds tests: the root, unless only others enable testing.
  std::vector<fs::path> test_folders;
  fs::path history;                ///< PARETEST_DB from the environment, the cache or the default.
  std::string budget;              ///< PARETEST_BUDGET from the environment or the cache.
  std::string why_uninstrumented;  ///< Empty when the build is instrumented.
  std::vector<Target> targets;
  std::vector<std::string> pins;  ///< Test patterns.
  std::vector<DeclaredInput> inputs;
  std::vector<PathWeight> weights;
  std::vector<std::string> not_product;  ///< Portable files and folders: tests and third parties.

  /// The target whose file is `file`, or null.
  [[nodiscard]] const Target* target_at(const fs::path& file) const;

  /// Replaces the roots wherever they occur in `text` with "<build>" and "<source>", so that the
  /// result holds in a moved checkout.
  [[nodiscard]] std::string portable(std::string_view text) const;

  /// The inverse of portable() for one path.
  [[nodiscard]] fs::path local(std::string_view portable_path) const;

  /// Whether a portable path is the project's own code, and not a test's.
  [[nodiscard]] bool is_product_source(std::string_view portable_path) const;

  /// Sets both roots. portable() then knows them as given and with links resolved.
  void set_roots(const fs::path& source, const fs::path& build);

 private:
  RootMarks root_marks_;
};

/// A portable path as messages show it: relative to the source root where it lies there.
[[nodiscard]] std::string shown_path(std::string_view portable_path);

/// Reads the build that `folder` lies in. `build_type` chooses among the configurations of a
/// multi-config build, and may be empty. Throws UserError if Paretest is not set up there.
[[nodiscard]] Build read_build(const fs::path& folder, const std::string& build_type);

}  // namespace paretest
