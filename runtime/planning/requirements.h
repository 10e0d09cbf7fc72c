#pragma once

#include <string>
#include <vector>

#include "planning/suite.h"

namespace paretest {

/// The lines of the project's own non-test source that a suite's tests execute, numbered as in the
/// current build. Lines that are always executed together form one group.
struct Requirements {
  std::vector<std::string> files;  ///< Portable paths.
  std::vector<std::vector<SourceLine>> groups;
  std::vector<Weight> file_weights;                ///< Of each line, from paretest_weight().
  std::vector<std::vector<std::uint32_t>> covers;  ///< Each test's groups, ascending.

  /// "src/cart.cpp:10".
  [[nodiscard]] std::string label(const SourceLine& line) const;
};

enum class Scope {
  product,      ///< The project's own code, without its tests.
  all_sources,  ///< Whatever is in the source tree or the build tree.
};

/// A test covers what it ran itself, its suite's set-up and the statics that it reaches.
[[nodiscard]] Requirements find_requirements(const Suite& suite, Workspace& workspace,
                                             Scope scope = Scope::product);

}  // namespace paretest
