#include "history/streaks.h"

#include <algorithm>
#include <map>
#include <set>

namespace paretest {
namespace {

/// Tells which failures were on code and inputs that the test has also passed on.
class FlakeJudge {
 public:
  FlakeJudge(const Evidence& evidence, std::span<const Decision> decisions,
             std::span<const TestId> tests)
      : runs_(evidence.runs()), links_(evidence.same_code(tests)) {
    std::ranges::sort(links_, {}, key_of);
    for (const SameCode& link : links_) {
      if (link.has_passed) passed_.emplace(link.test, link.since_uid);
    }
    compare_imports(evidence, tests);
    for (const Decision& decision : decisions) {
      if (decision.kind != DecisionKind::confirm) continue;
      confirmed_.emplace(decision.test, code_of(decision.run, decision.test));
    }
  }

  [[nodiscard]] bool is_confirmed(RunIndex run, TestId test) const {
    return !confirmed_.empty() && confirmed_.contains({test, code_of(run, test)});
  }

  [[nodiscard]] bool is_flake(RunIndex run, TestId test, Verdict verdict) const {
    return (verdict.passed() || passed_.contains({test, code_of(run, test)})) &&
           !is_confirmed(run, test);
  }

 private:
  static std::pair<RunIndex, TestId> key_of(const SameCode& link) { return {link.run, link.test}; }

  /// Equal for two runs in which the test had identical code and inputs.
  [[nodiscard]] Digest code_of(RunIndex run, TestId test) const {
    if (runs_[run].kind == RunKind::imported && !runs_[run].commit.empty()) {
      return digest_of(runs_[run].commit, digest_of(runs_[run].configuration));
    }
    const auto link = std::ranges::lower_bound(links_, std::pair(run, test), {}, key_of);
    const bool is_linked = link != links_.end() && link->run == run && link->test == test;
    return is_linked ? link->since_uid : runs_[run].uid;
  }

  /// Imported runs were on the same code if their user gave them the same commit.
  void compare_imports(const Evidence& evidence, std::span<const TestId> tests) {
    std::map<Digest, std::vector<RunIndex>> by_code;
    for (RunIndex run = 0; run < std::ssize(runs_); ++run) {
      if (runs_[run].kind == RunKind::imported) by_code[code_of(run, 0)].push_back(run);
    }
    for (const auto& [code, runs] : by_code) {
      if (runs.size() < 2) continue;
      std::vector<Verdict> all(evidence.names().size());
      for (const RunIndex run : runs) {
        const std::vector<Verdict> verdicts = evidence.verdicts(run);
        for (const TestId test : tests) all[test].bits |= verdicts[test].bits;
      }
      for (const TestId test : tests) {
        if (all[test].passed() && all[test].failed()) passed_.emplace(test, code);
      }
    }
  }

  const std::vector<Run>& runs_;
  std::vector<SameCode> links_;
  std::set<std::pair<TestId, Digest>> passed_;
  std::set<std::pair<TestId, Digest>> confirmed_;
};

class StreakFinder {
 public:
  StreakFinder(Evidence& evidence, std::span<const Decision> decisions,
               std::span<const TestId> tests)
      : evidence_(evidence),
        tests_(tests),
        judge_(evidence, decisions, tests),
        totals_(evidence.names().size()) {}

  Streaks find() {
    for (RunIndex run = 0; run < std::ssize(evidence_.runs()); ++run) follow(run);
    return collect();
  }

 private:
  /// One test in one configuration.
  struct Track {
    RunIndex last_pass = no_run;
    std::int32_t streak = -1;  ///< Its latest.
    bool is_failing = false;
  };

  /// One test in all configurations.
  struct Total {
    std::uint32_t runs = 0;
    RunIndex first_pass = never;
    RunIndex last_pass = no_run;
  };

  void follow(RunIndex run) {
    std::vector<Track>& tracks = tracks_[evidence_.runs()[run].configuration];
    tracks.resize(totals_.size());
    const std::vector<Verdict> verdicts = evidence_.verdicts(run);
    for (const TestId test : tests_) {
      const Verdict verdict = verdicts[test];
      if (!verdict.decided()) continue;
      Total& total = totals_[test];
      ++total.runs;
      if (verdict.failed()) {
        if (!judge_.is_flake(run, test, verdict)) {
          fail(run, test, tracks[test]);
          continue;
        }
        flaked_[test].push_back(run);
        if (!verdict.passed()) continue;
      }
      Track& track = tracks[test];
      if (track.is_failing) streaks_[track.streak].ended = run;
      track.is_failing = false;
      track.last_pass = total.last_pass = run;
      total.first_pass = std::min(total.first_pass, run);
    }
  }

  void fail(RunIndex run, TestId test, Track& track) {
    if (!track.is_failing && !resumes(run, track)) {
      track.streak = static_cast<std::int32_t>(streaks_.size());
      streaks_.push_back({.test = test, .last_pass = track.last_pass});
    }
    track.is_failing = true;
    streaks_[track.streak].failed.push_back(run);
    streaks_[track.streak].ended = never;
  }

  /// Whether the test fails as it did before, and has passed since only on other branches.
  bool resumes(RunIndex run, const Track& track) {
    if (track.streak < 0) return false;
    const Streak& streak = streaks_[track.streak];
    const auto branch = [&](RunIndex index) { return evidence_.runs()[index].branch; };
    if (branch(run).empty() || branch(streak.last()) != branch(run)) return false;
    for (RunIndex between = streak.ended; between <= track.last_pass; ++between) {
      if (branch(between) == branch(run) && evidence_.verdicts(between)[streak.test].passed()) {
        return false;
      }
    }
    const StoredFailure* before = evidence_.failure(streak.last(), streak.test);
    const StoredFailure* now = evidence_.failure(run, streak.test);
    return before != nullptr && now != nullptr && before->location == now->location;
  }

  Streaks collect() {
    Streaks found;
    for (Streak& streak : streaks_) {
      const auto is_confirmed = [&](RunIndex run) { return judge_.is_confirmed(run, streak.test); };
      const RunIndex first_pass = totals_[streak.test].first_pass;
      if (first_pass < streak.first() || std::ranges::any_of(streak.failed, is_confirmed)) {
        found.regressions.push_back(std::move(streak));
      } else if (streak.ended == never) {
        found.never_passed.push_back(std::move(streak));
      }
    }
    for (auto& [test, flaked] : flaked_) {
      const bool is_failing = totals_[test].last_pass < flaked.back();
      found.flaky.push_back({test, std::move(flaked), totals_[test].runs, is_failing});
    }

    const auto name = [&](TestId test) { return std::string_view(evidence_.names()[test]); };
    std::ranges::sort(found.regressions, {}, [&](const Streak& streak) {
      return std::pair(streak.first(), name(streak.test));
    });
    std::ranges::sort(found.never_passed, {}, [&](const Streak& streak) {
      return std::pair(name(streak.test), streak.first());
    });
    std::ranges::sort(found.flaky, {}, [&](const FlakyTest& flaky) {
      const double rate = static_cast<double>(flaky.flaked.size()) / flaky.runs;
      return std::pair(-rate, name(flaky.test));
    });
    return found;
  }

  Evidence& evidence_;
  std::span<const TestId> tests_;
  FlakeJudge judge_;
  std::vector<Total> totals_;
  std::map<std::string, std::vector<Track>> tracks_;
  std::vector<Streak> streaks_;
  std::map<TestId, std::vector<RunIndex>> flaked_;
};

}  // namespace

Streaks find_streaks(Evidence& evidence, std::span<const Decision> decisions,
                     std::span<const TestId> tests) {
  return StreakFinder(evidence, decisions, tests).find();
}

}  // namespace paretest
