#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"
#include "support/units.h"

namespace paretest {

enum class AttemptEnd : std::uint8_t { passed, failed, skipped, not_run };

/// One time that ctest ran a test, or tried to.
struct Attempt {
  std::string name;
  std::size_t number = 0;  ///< ctest's for this run. Tells apart tests of the same name.
  AttemptEnd verdict = AttemptEnd::passed;
  Microseconds wall_us = 0;
  bool exactly_timed = false;  ///< The log itself has times only to 10 ms.
  std::string output;          ///< Unless it passed: the end of it, and ctest's reason.
};

/// Reads the whole entries of a LastTest.log. The log does not say that a test was skipped.
[[nodiscard]] std::vector<Attempt> parse_test_log(std::string_view log);

/// What the log that a killed ctest left in `test_folder` says, if it is no older than `since`.
[[nodiscard]] std::vector<Attempt> abandoned_attempts(const fs::path& test_folder,
                                                      fs::file_time_type since);

/// The logs that the parent process, a ctest, has written in this run.
class ParentLogs {
 public:
  /// Files that are older than `since` are from an earlier run.
  explicit ParentLogs(fs::file_time_type since);

  /// With true verdicts. Empty if ctest has no log open.
  [[nodiscard]] std::vector<Attempt> attempts() const;

  /// --rerun-failed goes by the numbers of tests, which a plan changes. Rewrites those of the
  /// failed tests with what `numbers_of` gives for their names.
  void renumber_failures(
      const std::function<std::vector<std::size_t>(const std::string&)>& numbers_of) const;

 private:
  [[nodiscard]] fs::path list_file(std::string_view kind) const;
  [[nodiscard]] std::vector<Attempt> read_list(std::string_view kind) const;

  fs::file_time_type since_;
  fs::path descriptor_;  ///< Readable even if another ctest has since removed the file.
  fs::path file_;
};

}  // namespace paretest
