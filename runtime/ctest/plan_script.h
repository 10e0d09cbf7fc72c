#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ctest/launch.h"

namespace paretest {

/// `text` as one argument of a CMake command, whatever it holds.
[[nodiscard]] std::string cmake_quoted(std::string_view text);

/// Builds the plan that cmake/hooks/obey-plan.cmake reads. It names what to leave out, so a test
/// that it does not know of runs.
class PlanScript {
 public:
  void drop(const Launch& launch);
  /// Launches start in descending order of `priority`, which is positive.
  void prioritise(const Launch& launch, std::size_t priority);
  void tag(const Launch& launch, std::uint64_t launch_tag);

  /// Writes nothing if the plan is empty, so that ctest reads its tests at full speed.
  void publish(const fs::path& run_folder) const;

 private:
  void set(std::string_view kind, const Launch& launch, std::string_view value);

  std::string script_;
};

}  // namespace paretest
