#pragma once

#include <cstdint>
#include <string_view>

namespace paretest {

/// How one attempt at a test ended. The numbers and the names are stored.
enum class Outcome : std::uint8_t {
  passed = 0,
  failed = 1,
  crashed = 2,
  timed_out = 3,
  skipped = 4,
  not_run = 5,      ///< ctest could not start it: a failed fixture, or a missing program.
  interrupted = 6,  ///< The run was stopped while it ran.
};

/// Whether the test itself went wrong.
[[nodiscard]] constexpr bool is_failure(Outcome outcome) {
  return outcome == Outcome::failed || outcome == Outcome::crashed || outcome == Outcome::timed_out;
}

[[nodiscard]] std::string_view name_of(Outcome outcome);

/// Throws MalformedBytes for a name that name_of() never gives.
[[nodiscard]] Outcome outcome_named(std::string_view name);

}  // namespace paretest
