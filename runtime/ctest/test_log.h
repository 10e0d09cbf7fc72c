#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"
#include "support/units.h"

namespace paretest {

enum class Verdict : std::uint8_t { passed, failed, skipped, not_run };

/// One time that ctest ran a test, or tried to.
struct Attempt {
  std::string name;
  std::size_t number = 0;  ///< ctest's for this run. Tells apart tests of the same name.
  Verdict verdict = Verdict::passed;
  Microseconds wall_us = 0;
  std::string output;  ///< The end of it, and ctest's own reason for the verdict.
};

/// Reads the whole entries of a LastTest.log. Times are to 10 ms, and what was skipped or could not
/// run reads as passed, since the log does not say.
[[nodiscard]] std::vector<Attempt> parse_test_log(std::string_view log);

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
