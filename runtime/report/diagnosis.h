#pragma once

#include <string>
#include <vector>

#include "project/build.h"

namespace paretest {

enum class Health { ok, warning, error };

/// One thing that `paretest doctor` looked at.
struct Finding {
  std::string topic;
  Health health = Health::ok;
  std::string detail;
  std::string next_step;  ///< Empty when all is well.
};

/// Checks a build's set-up, its settings and its history. Changes nothing and runs no test.
[[nodiscard]] std::vector<Finding> diagnose(const fs::path& folder, const std::string& build_type);

}  // namespace paretest
