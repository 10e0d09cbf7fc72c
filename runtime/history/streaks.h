#pragma once

// Follows each test through the runs, and sorts its failures into flakes and streaks.

#include <span>
#include <vector>

#include "history/evidence.h"

namespace paretest {

/// The failures of one test in one configuration, from one pass to the next.
struct Streak {
  TestId test = 0;
  RunIndex last_pass = no_run;   ///< Before it, in its configuration.
  std::vector<RunIndex> failed;  ///< Ascending, and never empty.
  RunIndex ended = never;        ///< When it next passed, or was failing only for a later fault.

  [[nodiscard]] RunIndex first() const { return failed.front(); }
  [[nodiscard]] RunIndex last() const { return failed.back(); }
};

/// A test that has both passed and failed on identical code and inputs.
struct FlakyTest {
  TestId test = 0;
  std::vector<RunIndex> flaked;  ///< The runs of those failures, ascending.
  std::size_t runs = 0;          ///< Those in which it passed or failed.
  bool is_failing = false;       ///< It has not passed since its last flake.
};

struct Streaks {
  std::vector<Streak> regressions;   ///< By first run, then by name.
  std::vector<Streak> never_passed;  ///< Unended, of tests that had never passed. By name.
  std::vector<FlakyTest> flaky;      ///< The highest rate first.
};

/// Follows `tests`, which are ascending. A failure that one of `decisions` confirms is part of a
/// regression, whatever else is known.
[[nodiscard]] Streaks find_streaks(Evidence& evidence, std::span<const Decision> decisions,
                                   std::span<const TestId> tests);

}  // namespace paretest
