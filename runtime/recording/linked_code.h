#pragma once

#include <string>
#include <vector>

#include "project/build.h"
#include "support/digest.h"

namespace paretest {

/// What can be told about a link input whose execution nothing counts.
struct LinkedCode {
  Digest digest = 0;  ///< 0 if there is none: the file is absent, or all of it is instrumented.
  bool is_shared = false;  ///< It is loaded at run time, and not copied by the linker.
  /// The symbols that it uses or lets others replace. A program that defines one of them alters
  /// what this code does.
  std::vector<std::string> replaceable;
};

/// Reads an object, an archive, a shared library, or any other file as plain bytes.
///
/// The digest of an object or archive leaves out debug information and the roots of `build`, so
/// that the same sources compiled in another folder give the same digest. That of a shared library
/// is its build id, if it has one. `with_symbols` asks for `replaceable`.
[[nodiscard]] LinkedCode read_linked_code(const fs::path& file, const Build& build,
                                          bool with_symbols);

}  // namespace paretest
