// The tables fault and fault_test hold the ledger as it was last derived. Planning reads them, and
// the next derivation takes its ids from them. A row whose fault has been merged into another, or
// has turned out to be a flake, stays as "retired", so that its id is never given to another.

#include "history/ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "history/query.h"

namespace paretest {
namespace {

constexpr std::string_view retired_state = "retired";
constexpr std::size_t most_news_lines = 5;

struct StoredFault {
  std::string state;
  std::vector<std::pair<RunIndex, TestId>> onsets;  ///< The first failure of each streak.

  bool operator==(const StoredFault&) const = default;
};

using StoredFaults = std::map<FaultId, StoredFault>;

/// Those that `condition` picks from the table of faults.
StoredFaults read_stored(const Evidence& evidence, std::string_view condition = "TRUE") {
  StoredFaults stored;
  Query faults(evidence.history(),
               fmt::format("SELECT id, state FROM fault WHERE {}", condition).c_str());
  Query tests(evidence.history(),
              "SELECT first_run_id, test_id FROM fault_test WHERE fault_id = ? ORDER BY position");
  FaultId id = 0;
  for (std::string state; faults.next(id, state);) {
    StoredFault& fault = stored[id] = {state};
    tests.with(id);
    RunId run = 0;
    for (TestId test = 0; tests.next(run, test);) {
      fault.onsets.emplace_back(evidence.index_of(run), test);
    }
  }
  return stored;
}

/// A stored id goes to the fault that holds its first failure, or else another of its failures.
/// Where two ids meet in one fault, the lower stays.
Ledger numbered(Ledger ledger, const Evidence& evidence, const StoredFaults& stored) {
  const FaultFinder finder(ledger.faults);
  for (const auto& [id, old] : stored) {
    Fault* heir = nullptr;
    for (const auto& [run, test] : old.onsets) {
      if (const std::optional<std::size_t> index = finder.find(run, evidence.canonical(test))) {
        heir = &ledger.faults[*index];
        break;
      }
    }
    if (heir != nullptr && heir->id == 0) {
      heir->id = id;
    } else {
      ledger.retired[id] = heir == nullptr ? 0 : heir->id;
    }
  }
  FaultId last_id = 0;
  Query(evidence.history(), "SELECT coalesce(max(id), 0) FROM fault").next(last_id);
  for (Fault& fault : ledger.faults) {
    if (fault.id == 0) fault.id = ++last_id;
  }
  std::ranges::sort(ledger.faults, {}, &Fault::id);
  return ledger;
}

using Onsets = std::set<std::pair<TestId, RunIndex>>;

bool holds_any(const Streak& streak, const Onsets& onsets) {
  const auto first = onsets.lower_bound({streak.test, streak.first()});
  return first != onsets.end() && *first <= std::pair(streak.test, streak.last());
}

/// Adds to `stored` the faults that began in one of `streaks`. Returns whether it lacked any.
bool add_owners(const Evidence& evidence, std::span<const Streak> streaks, StoredFaults& stored) {
  std::set<RunId> runs;
  Onsets failures;
  for (const Streak& streak : streaks) {
    for (const RunIndex run : streak.failed) {
      runs.insert(evidence.runs()[run].id);
      failures.emplace(streak.test, run);
    }
  }
  Query rows(evidence.history(),
             "SELECT fault_id, first_run_id, test_id FROM fault_test"
             " WHERE first_run_id IN (SELECT value FROM json_each(?))");
  rows.with(json_list(runs));
  std::set<FaultId> owners;
  FaultId id = 0;
  RunId run = 0;
  for (TestId test = 0; rows.next(id, run, test);) {
    if (!stored.contains(id) &&
        failures.contains({evidence.canonical(test), evidence.index_of(run)})) {
      owners.insert(id);
    }
  }
  stored.merge(read_stored(evidence, fmt::format("id IN ({})", fmt::join(owners, ","))));
  return !owners.empty();
}

/// The faults that Review::unsettled stands for, after the last run, in which `eventful` tests
/// failed or flaked. Leaves in `stored` what they replace.
Ledger derive_unsettled(Evidence& evidence, std::span<const TestId> eventful,
                        StoredFaults& stored) {
  const auto last = static_cast<RunIndex>(evidence.runs().size() - 1);
  stored = read_stored(evidence, "state IN ('open', 'dismissed')");
  for (;;) {
    std::set<TestId> tests(eventful.begin(), eventful.end());
    Onsets onsets;
    for (const auto& [id, fault] : stored) {
      for (const auto& [run, test] : fault.onsets) {
        tests.insert(evidence.canonical(test));
        onsets.emplace(evidence.canonical(test), run);
      }
    }
    bool has_grown = false;
    const auto narrow = [&](std::vector<Streak>& streaks) {
      std::erase_if(streaks, [&](const Streak& streak) {
        return streak.ended < last && !holds_any(streak, onsets);
      });
      has_grown = add_owners(evidence, streaks, stored);
    };
    Ledger ledger = derive_ledger(evidence, std::vector(tests.begin(), tests.end()), narrow);
    if (!has_grown) return ledger;
  }
}

/// Writes the faults that differ from `stored`.
void write_ledger(const Evidence& evidence, const Ledger& ledger, const StoredFaults& stored) {
  Query set_state(evidence.history(), "INSERT OR REPLACE INTO fault VALUES (?, ?)");
  Query clear_tests(evidence.history(), "DELETE FROM fault_test WHERE fault_id = ?");
  Query add_test(evidence.history(), "INSERT INTO fault_test VALUES (?, ?, ?, ?)");
  for (const Fault& fault : ledger.faults) {
    StoredFault row{std::string(name_of(fault.state))};
    for (const Streak& streak : fault.streaks) row.onsets.emplace_back(streak.first(), streak.test);
    const auto old = stored.find(fault.id);
    if (old != stored.end() && old->second == row) continue;
    set_state.run(fault.id, row.state);
    clear_tests.run(fault.id);
    int position = 0;
    for (const auto& [run, test] : row.onsets) {
      add_test.run(fault.id, position++, test, evidence.runs()[run].id);
    }
  }
  for (const auto& [id, successor] : ledger.retired) {
    if (stored.at(id).state != retired_state) set_state.run(id, retired_state);
  }
}

void update_ledger(Evidence& evidence) {
  const StoredFaults stored = read_stored(evidence);
  write_ledger(evidence, numbered(derive_ledger(evidence), evidence, stored), stored);
}

std::string fault_news(const Evidence& evidence, const Fault& fault, RunIndex run) {
  const std::vector<Run>& runs = evidence.runs();
  if (fault.state == FaultState::dismissed) return {};
  if (fault.fixed_run() == run) {
    return fmt::format("fault {} is fixed, after {}", fault.id,
                       duration_text(runs[run].started_us - runs[fault.first_run()].started_us));
  }
  if (fault.last_run() != run) return {};
  std::string news = fault.first_run() == run ? fmt::format("new fault {}: ", fault.id)
                                              : fmt::format("fault {} is still open: ", fault.id);
  news += counted(fault.tests().size(), "test");
  if (!fault.suspects.empty()) news += ", suspect " + fault.suspects.front();
  if (fault.suspects.size() > 1) news += fmt::format(" or {} more", fault.suspects.size() - 1);
  return news;
}

std::vector<std::string> news_of(const Evidence& evidence, const Ledger& ledger,
                                 const StoredFaults& before, RunIndex run) {
  std::vector<std::string> lines;
  for (auto fault = ledger.faults.rbegin(); fault != ledger.faults.rend(); ++fault) {
    lines.push_back(fault_news(evidence, *fault, run));
  }
  std::erase(lines, "");
  for (const auto& [id, successor] : ledger.retired) {
    if (successor != 0 || before.at(id).state == retired_state) continue;
    lines.push_back(fmt::format("fault {} was a flake: it has passed on the same code", id));
  }
  for (const FlakyTest& flaky : ledger.flaky) {
    if (flaky.flaked.back() != run) continue;
    lines.push_back(fmt::format("{} is flaky: it has passed and failed on the same code",
                                evidence.names()[flaky.test]));
  }
  if (lines.size() > most_news_lines) {
    const std::size_t hidden = lines.size() - (most_news_lines - 1);
    lines.resize(most_news_lines);
    lines.back() = fmt::format("and {} more: see `paretest faults`", hidden);
  }
  return lines;
}

}  // namespace

std::vector<std::string> record_run(History& history, const TestNames& names, const Run& run,
                                    std::span<const Result> results,
                                    std::span<const Failure> failures, Review review) {
  const RunId id = add_run(history, run, results, failures);
  Evidence evidence(history, names);
  const RunIndex index = evidence.index_of(id);
  const std::vector<TestId> eventful = evidence.add(id, results);
  const std::vector<Run>& runs = evidence.runs();

  // A clean run changes nothing unless it can end a fault, falls among earlier runs, or is the
  // first to name the programs of imported tests.
  const bool follows_a_recording =
      index > 0 && index + 1 == std::ssize(runs) && runs[index - 1].kind != RunKind::imported;
  const bool is_routine = follows_a_recording && run.kind != RunKind::imported;
  if (eventful.empty() && is_routine &&
      !Query(history, "SELECT 1 FROM fault WHERE state = 'open'").next()) {
    return {};
  }
  const bool is_partial = review == Review::unsettled && is_routine;
  StoredFaults stored = is_partial ? StoredFaults{} : read_stored(evidence);
  Ledger ledger =
      is_partial ? derive_unsettled(evidence, eventful, stored) : derive_ledger(evidence);
  ledger = numbered(std::move(ledger), evidence, stored);
  write_ledger(evidence, ledger, stored);
  return news_of(evidence, ledger, stored, index);
}

void rebuild_ledger(History& history) {
  const TestNames names(history);
  Evidence evidence(history, names);
  evidence.complete();
  update_ledger(evidence);
}

Ledger read_ledger(Evidence& evidence) {
  return numbered(derive_ledger(evidence), evidence, read_stored(evidence));
}

void decide(Evidence& evidence, DecisionKind kind, std::span<const Streak> streaks,
            const std::string& note) {
  // It must follow those already made, even if they came from a machine whose clock is ahead.
  const std::vector<Decision> earlier = evidence.decisions();
  const Microseconds decided_us =
      std::max(now_us(), earlier.empty() ? 0 : earlier.back().decided_us + 1);
  std::vector<Decision> rows;
  if (kind == DecisionKind::reset) {
    const std::vector<Fault> whole = {{.streaks = {streaks.begin(), streaks.end()}}};
    const FaultFinder finder(whole);
    for (const Decision& row : earlier) {
      if (finder.find(row.run, row.test)) rows.push_back({decided_us, kind, row.run, row.test});
    }
  } else {
    for (const Streak& streak : streaks) {
      rows.push_back({decided_us, kind, streak.first(), streak.test, note});
    }
  }
  evidence.add(rows);
  update_ledger(evidence);
}

}  // namespace paretest
