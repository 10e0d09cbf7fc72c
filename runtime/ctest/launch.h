#pragma once

#include <string>
#include <vector>

#include "support/files.h"
#include "support/units.h"

namespace paretest {

/// One CTest test, as ctest lists it.
struct Launch {
  std::string name;
  std::vector<std::string> command;  ///< Empty if its program is missing.
  fs::path folder;
  std::vector<std::string> environment;
  std::vector<std::string> environment_modification;
  std::string properties;  ///< All those that could alter its verdict, as text to compare.
  std::vector<std::string> depends;
  std::vector<std::string> fixtures_required;
  std::vector<std::string> fixtures_setup;
  std::vector<std::string> fixtures_cleanup;
  std::vector<std::string> locks;
  std::vector<std::string> required_files;
  Microseconds timeout_us = 0;  ///< 0 if it sets none.
  int processors = 1;
  bool run_serial = false;
  bool has_cost = false;
  /// WILL_FAIL or PASS_REGULAR_EXPRESSION: the verdict is not that of its cases.
  bool own_verdict = false;
  /// It is neither disabled nor filtered out by the user's options.
  bool wanted = true;
};

}  // namespace paretest
