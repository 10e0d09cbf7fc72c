#pragma once

// The ledger's content: a function of the evidence and of the users' decisions, so that histories
// that hold the same runs agree on it, in whatever order they got them. Only ids are local.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "history/streaks.h"

namespace paretest {

using FaultId = std::uint32_t;

enum class FaultState { open, fixed, dismissed };

[[nodiscard]] std::string_view name_of(FaultState state);

struct Fault {
  FaultId id = 0;
  FaultState state = FaultState::open;
  bool confirmed = false;
  std::string note;                   ///< The latest that came with a decision.
  std::vector<Streak> streaks;        ///< By first run, then by name. Never empty.
  std::vector<std::string> suspects;  ///< The likeliest first.

  [[nodiscard]] RunIndex first_run() const { return streaks.front().first(); }
  [[nodiscard]] RunIndex last_run() const;

  /// The latest run before it in which one of its tests passed, or `no_run`.
  [[nodiscard]] RunIndex last_good_run() const;

  /// The run by which all its tests had recovered, or `never`.
  [[nodiscard]] RunIndex fixed_run() const;

  /// Those that revealed it, each once, in the order of the streaks.
  [[nodiscard]] std::vector<TestId> tests() const;
};

/// Finds the fault that holds a given failure.
class FaultFinder {
 public:
  explicit FaultFinder(const std::vector<Fault>& faults);

  /// An index into the faults, which must not have changed.
  [[nodiscard]] std::optional<std::size_t> find(RunIndex run, TestId test) const;

 private:
  struct Entry {
    TestId test;
    const Streak* streak;
    std::size_t fault;
  };
  std::vector<Entry> entries_;  ///< Ascending by test.
};

struct Ledger {
  std::vector<Fault> faults;
  std::vector<FlakyTest> flaky;
  std::vector<Streak> never_passed;
  /// Ids that no longer name a fault, each with the fault that it became part of, or else with 0.
  std::map<FaultId, FaultId> retired;
};

/// The faults, oldest first and without ids.
[[nodiscard]] Ledger derive_ledger(Evidence& evidence);

/// The same as if there were only `tests`, which are ascending, and of their regressions only those
/// that `narrow` leaves in the list.
[[nodiscard]] Ledger derive_ledger(Evidence& evidence, std::span<const TestId> tests,
                                   const std::function<void(std::vector<Streak>&)>& narrow);

}  // namespace paretest
