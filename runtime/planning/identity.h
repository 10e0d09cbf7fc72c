#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ctest/launch.h"
#include "recording/workspace.h"

namespace paretest {

/// How a launch is known to the history and to the recorder.
struct Identity {
  /// Made of its program and filter if it starts a GoogleTest program itself, since CTest names can
  /// hold addresses and differ between CMake versions. Otherwise made of its name.
  Digest key = 0;
  Digest command = 0;     ///< Of its command and properties, and of the scripts that it names.
  std::uint64_t tag = 0;  ///< What its processes' traces carry. 0 if they cannot be told apart.
  bool needs_tagging = false;  ///< The tag must be passed in the environment.
  std::string executable;      ///< The GoogleTest target that it starts, if it starts one itself.
  std::string only_test;       ///< The test that its filter names, if it names just one.
};

[[nodiscard]] std::vector<Identity> identify(std::span<const Launch> launches,
                                             Workspace& workspace);

/// Stands for one test of one launch.
[[nodiscard]] inline Digest place_of(Digest launch_key, std::string_view test) {
  return digest_of(test, launch_key);
}

/// "EXECUTABLE:Suite.Case".
[[nodiscard]] std::string test_name(std::string_view executable, std::string_view case_name);

/// The "Suite.Case" of a name that test_name() gave.
[[nodiscard]] std::string_view case_name(std::string_view test_name);

/// Whether a user's pattern matches a test's name, its case's name or its launch's name.
[[nodiscard]] bool matches_test(std::string_view pattern, std::string_view test,
                                std::string_view launch);

/// Today's digest of each of Build::inputs.
[[nodiscard]] std::vector<Digest> digest_declared_inputs(Workspace& workspace);

/// One digest of those declared inputs that are a test's.
[[nodiscard]] Digest declared_inputs_of(std::string_view test, std::string_view launch,
                                        const Build& build, std::span<const Digest> digests);

/// Stands for a launch's list of cases, which is the same as long as this is.
[[nodiscard]] Digest listing_digest(const ProgramVersion& program, Digest command);

}  // namespace paretest
