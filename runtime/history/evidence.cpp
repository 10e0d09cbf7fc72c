// run_verdicts.packed is a compressed array of Verdict bytes, indexed by test id. It takes a few
// hundred bytes, so that a thousand runs are read in milliseconds.

#include "history/evidence.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>
#include <utility>

#include "history/compression.h"
#include "history/query.h"
#include "support/bytes.h"
#include "support/text.h"

namespace paretest {
namespace {

constexpr std::array<std::string_view, 4> decision_names = {"confirm", "dismiss", "merge", "reset"};

std::vector<Verdict> unpack(std::string_view packed, std::size_t test_count) {
  const std::string bytes = decompress(packed);
  if (bytes.size() > test_count) throw MalformedBytes("a test's name is missing");
  std::vector<Verdict> verdicts(test_count);
  bytes.copy(reinterpret_cast<char*>(verdicts.data()), bytes.size());
  return verdicts;
}

void write_verdicts(History& history, RunId run, const std::vector<Verdict>& verdicts) {
  const std::string packed =
      compress({reinterpret_cast<const char*>(verdicts.data()), verdicts.size()});
  Query(history, "INSERT OR IGNORE INTO run_verdicts VALUES (?, ?)").run(run, Blob{packed});
}

/// A test that always fails under one command has failed, however it fares under another.
std::vector<Verdict> verdicts_of(std::span<const Result> unsorted, std::size_t test_count) {
  std::vector<Result> results(unsorted.begin(), unsorted.end());
  const auto key = [](const Result& result) { return std::pair(result.test, result.launch); };
  std::ranges::stable_sort(results, {}, key);

  std::vector<Verdict> verdicts(test_count);
  for (auto result = results.begin(); result != results.end();) {
    const Result& first = *result;
    int bits = Verdict::present | (first.novelty == Novelty::unchanged ? Verdict::same_code : 0);
    for (; result != results.end() && key(*result) == key(first); ++result) {
      if (result->outcome == Outcome::passed) bits |= Verdict::pass;
      if (is_failure(result->outcome)) bits |= Verdict::failure;
    }
    Verdict& verdict = verdicts.at(first.test);
    const Verdict launch{static_cast<std::uint8_t>(bits)};
    bits |= verdict.bits;
    for (const Verdict one : {verdict, launch}) {
      if (one.failed() && !one.passed()) bits &= ~Verdict::pass;
      if (one.bits != 0 && !one.unchanged()) bits &= ~Verdict::same_code;
    }
    verdict.bits = bits;
  }
  return verdicts;
}

/// The tests whose code cannot have changed unless something was linked: GoogleTest cases in which
/// no change was seen, though their recordings are missing or incomplete, as after a crash.
std::vector<bool> changed_only_by_linking(std::span<const Result> results, const TestNames& names) {
  std::vector<bool> compiled(names.size());
  for (const Result& result : results) {
    if (result.novelty != Novelty::unknown) continue;
    const std::string& name = names[result.test];
    compiled[result.test] = glob_matches("?*:?*.?*", name) && !name.contains("::");
  }
  return compiled;
}

}  // namespace

Evidence::Evidence(History& history, const TestNames& names)
    : history_(history),
      names_(names),
      runs_(read_runs(history)),
      failures_(history),
      select_verdicts_(
          std::make_unique<Query>(history, "SELECT packed FROM run_verdicts WHERE run_id = ?")) {
  for (const Run& run : runs_) indexes_.emplace_back(run.id, indexes_.size());
  std::ranges::sort(indexes_);
  if (std::ranges::count(runs_, RunKind::imported, &Run::kind) > 0) find_aliases();
}

Evidence::~Evidence() = default;

void Evidence::find_aliases() {
  std::unordered_multimap<std::string_view, TestId> by_case;
  for (TestId test = 0; test < names_.size(); ++test) {
    const std::string_view name = names_[test];
    const std::size_t colon = name.find(':');
    if (colon != std::string_view::npos) by_case.emplace(name.substr(colon + 1), test);
  }
  for (TestId test = 0; test < names_.size(); ++test) {
    if (by_case.count(names_[test]) != 1) continue;
    const TestId recorded = by_case.find(names_[test])->second;
    recorded_as_[test] = recorded;
    imported_as_[recorded] = test;
  }
}

RunIndex Evidence::index_of(RunId id) const {
  const auto entry = std::ranges::lower_bound(indexes_, std::pair(id, no_run));
  if (entry == indexes_.end() || entry->first != id) throw MalformedBytes("a run is missing");
  return entry->second;
}

TestId Evidence::canonical(TestId stored) const {
  if (stored >= names_.size()) throw MalformedBytes("a test's name is missing");
  const auto alias = recorded_as_.find(stored);
  return alias == recorded_as_.end() ? stored : alias->second;
}

std::vector<Verdict> Evidence::verdicts(RunIndex run) const {
  Blob packed;
  if (!select_verdicts_->with(runs_[run].id).next(packed))
    return verdicts_of(results(run), names_.size());
  std::vector<Verdict> verdicts = unpack(packed.bytes, names_.size());
  for (const auto& [imported, recorded] : recorded_as_) {
    if (verdicts[recorded].bits == 0) verdicts[recorded] = std::exchange(verdicts[imported], {});
  }
  return verdicts;
}

std::vector<Result> Evidence::results(RunIndex run) const {
  std::vector<Result> results = read_results(history_, runs_[run].id);
  for (Result& result : results) result.test = canonical(result.test);
  return results;
}

const StoredFailure* Evidence::failure(RunIndex run, TestId test) {
  const StoredFailure* failure = failures_.find(runs_[run].id, test);
  const auto alias = imported_as_.find(test);
  if (failure != nullptr || alias == imported_as_.end()) return failure;
  return failures_.find(runs_[run].id, alias->second);
}

std::vector<SameCode> Evidence::same_code(std::span<const TestId> tests) const {
  std::vector<TestId> stored(tests.begin(), tests.end());
  for (const auto& [recorded, imported] : imported_as_) {
    if (std::ranges::binary_search(tests, recorded)) stored.push_back(imported);
  }
  Query rows(history_,
             "SELECT run_id, test_id, since_uid, has_passed FROM same_code"
             " WHERE test_id IN (SELECT value FROM json_each(?))");
  rows.with(json_list(stored));
  std::vector<SameCode> links;
  SameCode link;
  for (RunId run = 0; rows.next(run, link.test, link.since_uid, link.has_passed);) {
    links.push_back({index_of(run), canonical(link.test), link.since_uid, link.has_passed});
  }
  return links;
}

std::vector<Decision> Evidence::decisions() const {
  Query rows(history_, "SELECT * FROM decision ORDER BY decided_us, kind");
  std::vector<Decision> decisions;
  Decision decision;
  std::string kind;
  for (RunId run = 0; rows.next(decision.decided_us, kind, run, decision.test, decision.note);) {
    const auto* const name = std::ranges::find(decision_names, kind);
    if (name == decision_names.end()) throw MalformedBytes("a decision is of an unknown kind");
    decision.kind = static_cast<DecisionKind>(name - decision_names.begin());
    decision.run = index_of(run);
    decision.test = canonical(decision.test);
    decisions.push_back(decision);
  }
  return decisions;
}

void Evidence::add(std::span<const Decision> decision) {
  Query insert(history_, "INSERT OR IGNORE INTO decision VALUES (?, ?, ?, ?, ?)");
  for (const Decision& row : decision) {
    insert.run(row.decided_us, decision_names.at(std::to_underlying(row.kind)), runs_[row.run].id,
               row.test, row.note);
  }
}

std::vector<TestId> Evidence::add(RunId id, std::span<const Result> results) {
  const RunIndex run = index_of(id);
  const std::vector<Verdict> now = verdicts_of(results, names_.size());
  write_verdicts(history_, id, now);
  std::set<TestId> eventful;
  for (TestId test = 0; test < now.size(); ++test) {
    if (now[test].failed()) eventful.insert(canonical(test));
  }
  if (runs_[run].kind != RunKind::imported) {
    Query insert(history_, "INSERT INTO same_code VALUES (?, ?, ?, ?)");
    for (const SameCode& link : link(run, now, changed_only_by_linking(results, names_))) {
      insert.run(id, link.test, link.since_uid, link.has_passed);
      eventful.insert(canonical(link.test));
    }
  }
  return {eventful.begin(), eventful.end()};
}

void Evidence::complete() {
  Query rows(history_, "SELECT id FROM run EXCEPT SELECT run_id FROM run_verdicts");
  std::vector<RunId> lacking;
  for (RunId id = 0; rows.next(id);) lacking.push_back(id);
  for (const RunId id : lacking) {
    write_verdicts(history_, id, read_results(history_, id), names_.size());
  }
}

bool Evidence::suspects_an_input(RunIndex run, TestId test) {
  const StoredFailure* detail = failure(run, test);
  return detail != nullptr && std::ranges::any_of(detail->suspects, [&](StoredSuspect suspect) {
           return !failures_.text(suspect.name).contains('(');
         });
}

/// Walks back through the configuration's runs to each unchanged test's previous verdict.
std::vector<SameCode> Evidence::link(RunIndex run, const std::vector<Verdict>& now,
                                     const std::vector<bool>& compiled) {
  const Run& current = runs_[run];
  std::vector<TestId> waiting;
  for (TestId test = 0; test < now.size(); ++test) {
    if (now[test].decided() && (now[test].unchanged() || compiled[test])) waiting.push_back(test);
  }

  std::vector<SameCode> links;
  Query earlier_link(history_, "SELECT since_uid FROM same_code WHERE run_id = ? AND test_id = ?");
  for (RunIndex index = run - 1; index >= 0 && !waiting.empty(); --index) {
    const Run& earlier = runs_[index];
    if (earlier.kind == RunKind::imported || earlier.configuration != current.configuration) {
      continue;
    }
    // A run that was still going when this one started is not what its novelty refers to.
    const bool overlaps = earlier.started_us + earlier.testing_us > current.started_us;
    const bool same_build = current.build_stamp != 0 && current.commit == earlier.commit &&
                            current.build_stamp == earlier.build_stamp;
    const std::vector<Verdict> before = verdicts(index);
    std::erase_if(waiting, [&](TestId test) {
      if (before[test].bits == 0) return false;
      if (!same_build && (overlaps || !now[test].unchanged())) return true;
      if (!before[test].decided()) return !before[test].unchanged();
      if (!now[test].unchanged() && before[test].failed() && suspects_an_input(index, test)) {
        return true;  // The input may have been put back, unseen and with nothing linked.
      }
      if (now[test].failed() || before[test].failed()) {
        Digest since_uid = earlier.uid;
        earlier_link.with(earlier.id, test).next(since_uid);
        links.push_back({run, test, since_uid, now[test].passed() || before[test].passed()});
      }
      return true;
    });
  }
  return links;
}

void write_verdicts(History& history, RunId run, std::span<const Result> results,
                    std::size_t test_count) {
  write_verdicts(history, run, verdicts_of(results, test_count));
}

void copy_evidence(History& from, History& into, TestNames& into_names) {
  const TestNames from_names(from);
  std::vector<TestId> tests;
  for (TestId test = 0; test < from_names.size(); ++test) {
    tests.push_back(into_names.intern(from_names[test]));
  }
  const auto test_in = [&](TestId test) {
    if (test >= tests.size()) throw MalformedBytes("a test's name is missing");
    return tests[test];
  };
  Query find_run(into, "SELECT id FROM run WHERE uid = ?");
  const auto run_in = [&](Digest uid) {
    RunId id = 0;
    if (!find_run.with(uid).next(id)) throw MalformedBytes("a run is missing");
    return id;
  };
  Digest uid = 0;
  TestId test = 0;

  Query verdicts(from, "SELECT uid, packed FROM run_verdicts JOIN run ON run.id = run_id");
  for (Blob packed; verdicts.next(uid, packed);) {
    const std::vector<Verdict> theirs = unpack(packed.bytes, tests.size());
    std::vector<Verdict> ours(into_names.size());
    for (test = 0; test < theirs.size(); ++test) ours[tests[test]] = theirs[test];
    write_verdicts(into, run_in(uid), ours);
  }

  Query links(from,
              "SELECT uid, test_id, since_uid, has_passed FROM same_code"
              " JOIN run ON run.id = run_id");
  Query insert_link(into, "INSERT OR IGNORE INTO same_code VALUES (?, ?, ?, ?)");
  for (SameCode link; links.next(uid, test, link.since_uid, link.has_passed);) {
    insert_link.run(run_in(uid), test_in(test), link.since_uid, link.has_passed);
  }

  Query decisions(from,
                  "SELECT decided_us, decision.kind, uid, test_id, note FROM decision"
                  " JOIN run ON run.id = run_id");
  Query insert_decision(into, "INSERT OR IGNORE INTO decision VALUES (?, ?, ?, ?, ?)");
  std::string kind;
  for (Decision row; decisions.next(row.decided_us, kind, uid, test, row.note);) {
    insert_decision.run(row.decided_us, kind, run_in(uid), test_in(test), row.note);
  }
}

}  // namespace paretest
