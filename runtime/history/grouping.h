#pragma once

#include <string>
#include <vector>

#include "history/streaks.h"

namespace paretest {

/// Streaks that have one cause.
struct StreakGroup {
  std::vector<Streak> streaks;
  std::vector<std::string> suspects;  ///< What they all depended on, the likeliest first.
};

/// Groups streaks, given by first run and then by name. The result depends on the evidence alone,
/// and not on any id that is local to one history.
[[nodiscard]] std::vector<StreakGroup> group_streaks(Evidence& evidence,
                                                     std::vector<Streak> streaks);

}  // namespace paretest
