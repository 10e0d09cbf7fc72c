// A strategy is an order of the tests, and a budget runs as much of that order as fits. So a
// failure needs the time of all the tests up to the first that fails, which takes one pass and no
// sorting.
//
// Paretest's order is the planner's: tests that last failed, new tests, then by how a change
// reaches them. The directly affected keep the rank that the planner gave them at the time. A
// history holds no past coverage, so the others go by past breakages per unit of time.

#include "backtest/replay.h"

#include <algorithm>
#include <limits>
#include <map>
#include <span>

#include "selection/random.h"

namespace paretest {
namespace {

// A round is whole if it has this share of the tests of the largest recent one.
constexpr double whole_share = 0.9;
constexpr std::ptrdiff_t recent_rounds = 20;
constexpr std::size_t random_work = 80'000;  // Draws times tests, for each round.

/// What was known of a test before the round in hand.
struct Knowledge {
  Microseconds time_us = -1;
  bool has_run = false;
  bool last_failed = false;
  RunIndex last_failure = no_run;
  std::uint32_t breakages = 0;
};

/// One go at the suite: a run, or several with different tests, such as shards.
struct Round {
  std::vector<RunIndex> runs;
  std::vector<Result> results;  ///< One for each test that passed or failed: failed if it ever did.
  std::size_t attended = 0;     ///< With those that were skipped.
};

/// Lower comes first.
using Priority = std::pair<double, double>;

int tier_of(const Knowledge& known, Novelty novelty) {
  if (known.last_failed) return 0;
  if (!known.has_run || novelty == Novelty::first) return 1;
  if (novelty == Novelty::direct) return 2;
  if (novelty == Novelty::indirect) return 3;
  return novelty == Novelty::unknown ? 4 : 5;
}

/// The tests of one round, as each strategy would have ordered them.
class Lineup {
 public:
  Lineup(const Round& round, const std::vector<Knowledge>& knowledge,
         std::span<const Digest> name_digests, Digest seed)
      : round_(round), knowledge_(knowledge), name_digests_(name_digests), seed_(seed) {
    double known_us = 0;
    double known_count = 0;
    for (const Result& result : round.results) {
      const Microseconds time_us = knowledge[result.test].time_us;
      known_us += static_cast<double>(std::max<Microseconds>(0, time_us));
      known_count += time_us < 0 ? 0 : 1;
    }
    const double typical_us = known_us / std::max(1.0, known_count);
    for (const Result& result : round.results) {
      const auto time_us = static_cast<double>(knowledge[result.test].time_us);
      total_us_ += times_us_.emplace_back(std::max(1.0, time_us < 0 ? typical_us : time_us));
    }
  }

  /// Each target lists failing tests by their place in the round.
  [[nodiscard]] std::vector<Trial> score(std::span<const std::vector<std::size_t>> targets) const {
    std::vector<Trial> trials(targets.size());
    std::vector<Priority> priorities(times_us_.size());
    const std::size_t draws = std::clamp<std::size_t>(random_work / priorities.size(), 4, 200);
    for (const Strategy strategy : all_strategies) {
      for (std::size_t draw = 0; draw < (strategy == Strategy::random ? draws : 1); ++draw) {
        const Digest seed = combine(seed_, draw);
        for (std::size_t place = 0; place < priorities.size(); ++place) {
          priorities[place] = priority(strategy, place, seed);
        }
        for (std::size_t target = 0; target < targets.size(); ++target) {
          trials[target].needed[static_cast<std::size_t>(strategy)].push_back(
              needed(priorities, targets[target]));
        }
      }
    }
    return trials;
  }

 private:
  [[nodiscard]] Priority priority(Strategy strategy, std::size_t place, Digest seed) const {
    const Result& result = round_.results[place];
    const Knowledge& known = knowledge_[result.test];
    // Below a microsecond, so that it only breaks ties.
    const double luck = Random(name_digests_[result.test] ^ seed).share();
    const double time_us = times_us_[place] + luck / 1024;
    switch (strategy) {
      case Strategy::paretest:
        if (const int tier = tier_of(known, result.novelty); tier < 2 || result.rank == 0) {
          return {tier, time_us / (1 + known.breakages)};
        }
        return {1.5, result.rank + luck};
      case Strategy::recently_failed:
        return {-known.last_failure, time_us};
      case Strategy::cheapest:
        return {0, time_us};
      case Strategy::random:
        break;
    }
    return {luck, 0};
  }

  [[nodiscard]] float needed(const std::vector<Priority>& priorities,
                             const std::vector<std::size_t>& failing) const {
    Priority first = priorities[failing.front()];
    for (const std::size_t place : failing) first = std::min(first, priorities[place]);
    double spent_us = 0;
    for (std::size_t place = 0; place < priorities.size(); ++place) {
      const auto [major, minor] = priorities[place];
      const int before = static_cast<int>(major < first.first) |
                         (static_cast<int>(major == first.first) & (minor <= first.second));
      spent_us += before * times_us_[place];
    }
    return static_cast<float>(spent_us / total_us_);
  }

  const Round& round_;
  const std::vector<Knowledge>& knowledge_;
  std::span<const Digest> name_digests_;
  Digest seed_;
  std::vector<double> times_us_;
  double total_us_ = 0;
};

/// The failures that count, by run.
struct Wanted {
  std::size_t fault = 0;
  TestId test = 0;
};

/// Replays the runs of one configuration.
class Replayer {
 public:
  Replayer(const Evidence& evidence, const Ledger& ledger,
           const std::vector<std::vector<Wanted>>& wanted, Replay& replay)
      : evidence_(evidence),
        ledger_(ledger),
        wanted_(wanted),
        replay_(replay),
        knowledge_(evidence.names().size()),
        places_(knowledge_.size(), absent) {
    for (TestId test = 0; test < knowledge_.size(); ++test) {
      name_digests_.push_back(digest_of(evidence.names()[test]));
    }
  }

  void add(RunIndex run) {
    const std::vector<Result> results = evidence_.results(run);
    if (results.empty()) return;
    const auto has_run = [&](const Result& result) { return places_[result.test] != absent; };
    if (!round_.runs.empty() &&
        (evidence_.runs()[run].commit != evidence_.runs()[round_.runs.back()].commit ||
         std::ranges::any_of(results, has_run))) {
      finish_round();
    }
    round_.runs.push_back(run);
    for (const Result& result : results) {
      if (result.outcome == Outcome::skipped) ++round_.attended;
      if (result.outcome != Outcome::passed && !is_failure(result.outcome)) continue;
      if (!has_run(result)) {
        places_[result.test] = round_.results.size();
        round_.results.push_back(result);
        ++round_.attended;
      } else if (is_failure(result.outcome)) {
        round_.results[places_[result.test]].outcome = result.outcome;
      }
    }
  }

  void finish_round() {
    if (round_.runs.empty()) return;
    if (is_whole()) {
      replay_.whole_runs += round_.runs.size();
      score();
    } else {
      replay_.partial_runs += round_.runs.size();
    }
    for (const Result& result : round_.results) {
      learn(result);
      places_[result.test] = absent;
    }
    round_.runs.clear();
    round_.results.clear();
    round_.attended = 0;
  }

 private:
  static constexpr std::size_t absent = std::numeric_limits<std::size_t>::max();

  bool is_whole() {
    std::size_t size = round_.attended;
    for (const RunIndex run : round_.runs) size = std::max(size, evidence_.runs()[run].tests_total);
    sizes_.push_back(size);
    const auto recent = sizes_.end() - std::min(recent_rounds, std::ssize(sizes_));
    const auto largest = static_cast<double>(*std::max_element(recent, sizes_.end()));
    return static_cast<double>(round_.attended) >= whole_share * largest;
  }

  void score() {
    std::vector<std::size_t> failing;
    std::map<std::size_t, std::vector<std::size_t>> new_faults;
    for (const RunIndex run : round_.runs) {
      for (const auto [fault, test] : wanted_[run]) {
        if (places_[test] == absent) continue;
        failing.push_back(places_[test]);
        if (std::ranges::binary_search(round_.runs, ledger_.faults[fault].first_run())) {
          new_faults[fault].push_back(places_[test]);
        }
      }
    }
    if (failing.empty()) return;
    std::vector<std::vector<std::size_t>> targets = {std::move(failing)};
    for (auto& [fault, places] : new_faults) targets.push_back(std::move(places));
    const Digest seed = evidence_.runs()[round_.runs.front()].uid;
    std::vector<Trial> trials = Lineup(round_, knowledge_, name_digests_, seed).score(targets);
    replay_.failing_runs.push_back(std::move(trials.front()));
    std::move(trials.begin() + 1, trials.end(), std::back_inserter(replay_.faults));
  }

  void learn(const Result& result) {
    Knowledge& known = knowledge_[result.test];
    const bool failed = is_failure(result.outcome);
    if (failed && known.has_run && !known.last_failed && result.novelty != Novelty::unchanged) {
      ++known.breakages;
    }
    if (failed) known.last_failure = round_.runs.back();
    if (!failed || !known.has_run) known.time_us = result.wall_us;
    known.has_run = true;
    known.last_failed = failed;
  }

  const Evidence& evidence_;
  const Ledger& ledger_;
  const std::vector<std::vector<Wanted>>& wanted_;
  Replay& replay_;
  std::vector<Digest> name_digests_;
  std::vector<Knowledge> knowledge_;
  Round round_;
  std::vector<std::size_t> places_;  ///< Each test's in `round_.results`.
  std::vector<std::size_t> sizes_;   ///< The suite's, as each round showed it.
};

}  // namespace

std::string_view name_of(Strategy strategy) {
  constexpr std::array<std::string_view, 4> names = {"paretest", "recently_failed", "cheapest",
                                                     "random"};
  return names.at(static_cast<std::size_t>(strategy));
}

Replay replay_history(const Evidence& evidence, const Ledger& ledger) {
  const std::vector<Run>& runs = evidence.runs();
  std::vector<std::vector<Wanted>> wanted(runs.size());
  std::size_t fault_count = 0;
  for (std::size_t fault = 0; fault < ledger.faults.size(); ++fault) {
    if (ledger.faults[fault].state == FaultState::dismissed) continue;
    ++fault_count;
    for (const Streak& streak : ledger.faults[fault].streaks) {
      for (const RunIndex run : streak.failed) wanted[run].push_back({fault, streak.test});
    }
  }

  Replay replay;
  std::map<std::string_view, Replayer> replayers;
  for (RunIndex run = 0; run < std::ssize(runs); ++run) {
    replayers.try_emplace(runs[run].configuration, evidence, ledger, wanted, replay)
        .first->second.add(run);
  }
  for (auto& [configuration, replayer] : replayers) replayer.finish_round();
  replay.unscored_faults = fault_count - replay.faults.size();
  return replay;
}

}  // namespace paretest
