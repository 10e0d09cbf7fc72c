#pragma once

// Reads JUnit XML: CTest's, GoogleTest's, and the common form that other runners write.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "history/outcome.h"
#include "support/digest.h"
#include "support/files.h"
#include "support/units.h"

namespace paretest {

/// One attempt at a test.
struct JunitResult {
  std::string name;  ///< "Suite.Case" for a GoogleTest case. The file does not name its program.
  bool is_case = false;
  Outcome outcome = Outcome::passed;
  Microseconds wall_us = 0;
  std::string message;
  std::string location;  ///< "file:line", or empty.
};

struct JunitReport {
  /// Of what it says, and not of its bytes, so a change of encoding or line ends keeps it.
  Digest uid = 0;
  std::optional<Microseconds> started_us;  ///< A time with no zone is read as local.
  bool repeats_are_retries = true;         ///< In CTest's form they are different tests.
  std::vector<JunitResult> results;        ///< Disabled tests are left out.
};

/// Throws UserError, naming `path`, if `xml` is not a JUnit report.
[[nodiscard]] JunitReport parse_junit(std::string_view xml, const fs::path& path);

/// Throws UserError also if the file cannot be read, or is over 1 GB.
[[nodiscard]] JunitReport read_junit(const fs::path& path);

}  // namespace paretest
