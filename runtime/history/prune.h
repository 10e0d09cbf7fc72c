#pragma once

#include <cstdint>
#include <optional>

#include "support/files.h"
#include "support/units.h"

namespace paretest {

/// The runs whose detail stays: those that either rule keeps. With neither rule, all.
struct Retention {
  std::optional<std::uint64_t> last_runs;  ///< Of each configuration.
  std::optional<Microseconds> max_age_us;
};

struct Pruned {
  std::size_t runs = 0;  ///< That lost their detail.
  std::size_t runs_with_detail = 0;
  std::size_t launches = 0;
  std::size_t functions = 0;
  std::uintmax_t bytes_before = 0;
  std::uintmax_t bytes_after = 0;
};

/// Drops each test's times and instructions from the runs that `retention` does not keep, forgets
/// the launches that ran in no kept run nor in the 30 days before `today_us`, and shrinks the file.
/// Runs, verdicts, failures, faults and decisions all stay. Throws UserError if there is no
/// history.
Pruned prune_history(const fs::path& path, const Retention& retention, Microseconds today_us);

}  // namespace paretest
