#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/parallel.h"
#include "support/units.h"

namespace paretest {

/// What the options of a ctest command mean to Paretest.
struct Invocation {
  fs::path ctest;
  fs::path test_folder;   ///< Where it looks for tests.
  fs::path typed_folder;  ///< Where it was started, which relative paths and presets go by.
  std::vector<std::string> filters;  ///< The options that choose tests, ready to be repeated.
  int jobs = 1;
  int repeats = 1;              ///< How often a passing test runs.
  Microseconds timeout_us = 0;  ///< --timeout, or 0.
  bool quiet = false;
  bool needs_a_test = false;     ///< Running no test would be an error.
  bool runs_no_tests = false;    ///< It only lists them.
  bool alters_commands = false;  ///< It passes extra arguments to every test.
  std::string overrides_budget;  ///< The option that names the tests to run itself, if any.
};

/// Reads ctest's `arguments`, the preset that they name, and CTEST_* in the environment. The
/// current folder is the one that ctest has moved to.
[[nodiscard]] Invocation parse_invocation(std::span<const std::string> arguments,
                                          const fs::path& source_root);

/// The invocation of the ctest that started this process.
[[nodiscard]] Invocation parent_invocation(const fs::path& source_root);

}  // namespace paretest
