#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace paretest {

/// Every status that the `paretest` program exits with.
enum class ExitCode {
  success = 0,
  internal = 1,           ///< A fault in Paretest itself.
  usage = 2,              ///< A mistyped option or setting.
  bad_input = 3,          ///< A file that cannot be read or written, or is malformed.
  setup = 4,              ///< The build folder is not set up for Paretest.
  no_history = 5,         ///< Nothing has been recorded yet.
  bad_history = 6,        ///< The history is damaged, locked, read-only or from a newer version.
  budget_too_small = 7,   ///< No test fits the budget.
  incomplete_shards = 8,  ///< A merged set of shards lacks one, or did not share one plan.
};

/// A failure that the user can mend: what went wrong, and what to do next.
class UserError : public std::runtime_error {
 public:
  UserError(ExitCode code, const std::string& cause, std::string next_step)
      : std::runtime_error(cause), code_(code), next_step_(std::move(next_step)) {}

  [[nodiscard]] ExitCode code() const { return code_; }
  [[nodiscard]] const std::string& next_step() const { return next_step_; }

 private:
  ExitCode code_;
  std::string next_step_;
};

}  // namespace paretest
