#include "history/faults.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "history/grouping.h"

namespace paretest {
namespace {

/// The decisions that no later reset has undone.
std::vector<Decision> standing(std::vector<Decision> decisions) {
  std::map<std::pair<RunIndex, TestId>, Microseconds> reset_us;
  for (const Decision& row : decisions) {
    if (row.kind == DecisionKind::reset) reset_us[{row.run, row.test}] = row.decided_us;
  }
  std::erase_if(decisions, [&](const Decision& row) {
    const auto reset = reset_us.find({row.run, row.test});
    return reset != reset_us.end() && row.decided_us <= reset->second;
  });
  return decisions;
}

void absorb(Fault& into, Fault& other) {
  std::ranges::move(other.streaks, std::back_inserter(into.streaks));
  other.streaks.clear();
  for (const std::string& suspect : other.suspects) {
    if (std::ranges::count(into.suspects, suspect) == 0) into.suspects.push_back(suspect);
  }
}

void apply_merges(std::vector<Fault>& faults, const std::vector<Decision>& decisions) {
  std::vector<std::size_t> parent(faults.size());
  std::ranges::iota(parent, 0);
  const auto root = [&](std::size_t fault) {
    while (parent[fault] != fault) fault = parent[fault];
    return fault;
  };
  const FaultFinder finder(faults);
  std::map<Microseconds, std::size_t> first_named;
  for (const Decision& row : decisions) {
    const std::optional<std::size_t> fault = finder.find(row.run, row.test);
    if (row.kind != DecisionKind::merge || !fault) continue;
    const std::size_t one = root(first_named.emplace(row.decided_us, *fault).first->second);
    const std::size_t other = root(*fault);
    parent[std::max(one, other)] = std::min(one, other);
  }
  for (std::size_t fault = 0; fault < faults.size(); ++fault) {
    if (root(fault) != fault) absorb(faults[root(fault)], faults[fault]);
  }
  std::erase_if(faults, [](const Fault& fault) { return fault.streaks.empty(); });
}

/// Later decisions override earlier ones. Merging faults does not dismiss those that were not.
void apply_states(std::vector<Fault>& faults, const std::vector<Decision>& decisions) {
  std::vector<bool> is_dismissed(faults.size());
  const FaultFinder finder(faults);
  for (const Decision& row : decisions) {
    const std::optional<std::size_t> index = finder.find(row.run, row.test);
    if (!index) continue;
    Fault& fault = faults[*index];
    if (!row.note.empty()) fault.note = row.note;
    is_dismissed[*index] = row.kind == DecisionKind::dismiss;
    if (row.kind != DecisionKind::merge) fault.confirmed = row.kind == DecisionKind::confirm;
  }
  for (std::size_t index = 0; index < faults.size(); ++index) {
    Fault& fault = faults[index];
    fault.state = fault.fixed_run() == never ? FaultState::open : FaultState::fixed;
    if (is_dismissed[index]) fault.state = FaultState::dismissed;
  }
}

}  // namespace

std::string_view name_of(FaultState state) {
  constexpr std::array<std::string_view, 3> names = {"open", "fixed", "dismissed"};
  return names.at(std::to_underlying(state));
}

RunIndex Fault::last_run() const {
  return std::ranges::max_element(streaks, {}, &Streak::last)->last();
}

RunIndex Fault::last_good_run() const {
  RunIndex latest = no_run;
  for (const Streak& streak : streaks) {
    if (streak.last_pass < first_run()) latest = std::max(latest, streak.last_pass);
  }
  return latest;
}

RunIndex Fault::fixed_run() const {
  return std::ranges::max_element(streaks, {}, &Streak::ended)->ended;
}

std::vector<TestId> Fault::tests() const {
  std::vector<TestId> tests;
  std::unordered_set<TestId> seen;
  for (const Streak& streak : streaks) {
    if (seen.insert(streak.test).second) tests.push_back(streak.test);
  }
  return tests;
}

FaultFinder::FaultFinder(const std::vector<Fault>& faults) {
  for (std::size_t fault = 0; fault < faults.size(); ++fault) {
    for (const Streak& streak : faults[fault].streaks) {
      entries_.push_back({streak.test, &streak, fault});
    }
  }
  std::ranges::sort(entries_, {}, &Entry::test);
}

std::optional<std::size_t> FaultFinder::find(RunIndex run, TestId test) const {
  auto entry = std::ranges::lower_bound(entries_, test, {}, &Entry::test);
  for (; entry != entries_.end() && entry->test == test; ++entry) {
    if (std::ranges::binary_search(entry->streak->failed, run)) return entry->fault;
  }
  return std::nullopt;
}

Ledger derive_ledger(Evidence& evidence) {
  std::vector<TestId> tests(evidence.names().size());
  std::ranges::iota(tests, 0);
  return derive_ledger(evidence, tests, [](std::vector<Streak>&) {});
}

Ledger derive_ledger(Evidence& evidence, std::span<const TestId> tests,
                     const std::function<void(std::vector<Streak>&)>& narrow) {
  const std::vector<Decision> decisions = standing(evidence.decisions());
  Streaks streaks = find_streaks(evidence, decisions, tests);
  narrow(streaks.regressions);
  Ledger ledger{.flaky = std::move(streaks.flaky), .never_passed = std::move(streaks.never_passed)};
  for (StreakGroup& group : group_streaks(evidence, std::move(streaks.regressions))) {
    ledger.faults.push_back(
        {.streaks = std::move(group.streaks), .suspects = std::move(group.suspects)});
  }
  if (!decisions.empty()) apply_merges(ledger.faults, decisions);

  const auto order = [&](const Streak& streak) {
    return std::pair(streak.first(), std::string_view(evidence.names()[streak.test]));
  };
  for (Fault& fault : ledger.faults) std::ranges::sort(fault.streaks, {}, order);
  std::ranges::sort(ledger.faults, {}, [&](const Fault& fault) { return order(fault.streaks[0]); });
  apply_states(ledger.faults, decisions);
  return ledger;
}

}  // namespace paretest
