#include "ingest/ingest.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "history/compaction.h"
#include "history/ledger.h"
#include "history/recording_store.h"
#include "ingest/benches.h"
#include "ingest/inheritance.h"
#include "ingest/ranking.h"
#include "ingest/state_update.h"
#include "ingest/suspects.h"
#include "planning/requirements.h"
#include "support/secrets.h"

namespace paretest {
namespace {

// More than this for each launch is not ctest's own time, but jobs standing idle.
constexpr Microseconds longest_gap_us = 3000;
// The commit comes after the run's own row is written.
constexpr Microseconds commit_us = 10'000;
// Beside this much testing, going through a whole history is not noticed, however large it is.
constexpr Microseconds long_run_us = 30'000'000;

bool is_long(const Ticket& ticket, const Verdicts& verdicts) {
  return verdicts.ended_us - ticket.run.started_us >= long_run_us;
}

Novelty novelty_of(Reach reach) {
  switch (reach) {
    case Reach::none:
      return Novelty::unchanged;
    case Reach::unknown:
      return Novelty::unknown;
    case Reach::indirect:
      return Novelty::indirect;
    case Reach::direct:
      break;
  }
  return Novelty::direct;
}

bool has_cut_spool(const LaunchEvidence& evidence, std::span<const std::string> known_tests) {
  const TicketLaunch& launch = *evidence.launch;
  if (launch.identity.executable.empty() || launch.own_verdict || evidence.attempts.size() != 1 ||
      evidence.attempts[0].verdict != AttemptEnd::passed) {
    return false;
  }
  if (evidence.traces.empty()) return !known_tests.empty() && known_tests[0] != launch.name;
  return std::ranges::none_of(evidence.traces, &Trace::finished);
}

/// The work of one transaction. Its steps run in the order of store().
class Ingest {
 public:
  Ingest(History& history, const Ticket& ticket, const Verdicts& verdicts, const Build& build,
         BuildAge age, std::vector<LaunchEvidence> evidence)
      : history_(history),
        ticket_(ticket),
        verdicts_(verdicts),
        build_(build),
        age_(age),
        evidence_(std::move(evidence)),
        names_(history),
        state_{read_catalog(history)},
        done_{ticket.run} {
    for (const LaunchEvidence& launch : evidence_) keys_.push_back(launch.launch->identity.key);
  }

  Ingested store() {
    StateStore store(history_, ticket_.run.configuration);
    benches_.emplace(build_, state_.catalog, ticket_.run.started_us, evidence_,
                     [&] { read_states(store); });
    observe_launches(store);
    log_results();
    measure_run();
    update_states();
    store.write(names_, state_, keys_);
    tidy_catalog(history_, ticket_.run.budget.empty() ? Tidying::when_due : Tidying::when_overdue);
    Run run = done_.run;
    if (run.kind == RunKind::complete) run.finish_us = now_us() - verdicts_.ended_us + commit_us;
    run.started_us = stored_start_us();
    note_deal(history_, run, ticket_.deal, earlier_runs_);
    const Review review =
        is_large(history_) && !is_long(ticket_, verdicts_) ? Review::unsettled : Review::all;
    done_.fault_news = record_run(history_, names_, run, results_, failures_, review);
    return std::move(done_);
  }

 private:
  [[nodiscard]] bool interrupted() const { return verdicts_.ended_us == 0; }

  /// A run follows those before it, even if one came from a machine whose clock is ahead.
  [[nodiscard]] Microseconds stored_start_us() const {
    if (earlier_runs_.empty() || earlier_runs_.back().started_us <= opened_us_) {
      return ticket_.run.started_us;
    }
    return earlier_runs_.back().started_us + earlier_runs_.back().testing_us + 1;
  }

  [[nodiscard]] Digest declared_inputs(const std::string& test, const TicketLaunch& launch) const {
    return declared_inputs_of(test, launch.name, build_, ticket_.declared_inputs);
  }

  /// Without a budget all recordings are needed, and can be loaded while traces are assembled.
  void read_states(StateStore& store) {
    earlier_runs_ = read_own_runs(history_, ticket_.run.configuration);
    const std::unordered_set<Digest> ran(keys_.begin(), keys_.end());
    state_.launches = store.read(names_, [&](Digest key) { return ran.contains(key); });
    if (!ticket_.run.budget.empty()) return;
    for (auto& [key, launch] : state_.launches) {
      for (TestState& test : launch.tests) store.load(test, stored_functions_);
    }
  }

  void observe_launches(StateStore& store) {
    for (std::size_t index = 0; index < evidence_.size(); ++index) {
      LaunchState& launch = state_.launches[keys_[index]];
      std::vector<std::string> known;
      known.reserve(launch.tests.size());
      for (const TestState& test : launch.tests) known.push_back(test.name);
      attempts_.push_back(
          observe(evidence_[index], benches_->recordings(index), known, build_, interrupted()));
      if (!ticket_.unusual_cases &&
          std::ranges::any_of(attempts_.back(), &LaunchAttempt::matched_nothing)) {
        done_.empty_launches.push_back(evidence_[index].launch->name);
      }
      if (has_cut_spool(evidence_[index], known)) ++done_.cut_spools;
      if (!ticket_.run.budget.empty()) load_needed(store, launch, attempts_.back());
    }
  }

  void load_needed(StateStore& store, LaunchState& launch,
                   std::span<const LaunchAttempt> attempts) {
    std::unordered_set<std::string_view> ran;
    for (const LaunchAttempt& attempt : attempts) {
      for (const Observation& seen : attempt.observations) ran.insert(seen.test);
    }
    const bool needs_all = !attempts.empty() && is_reordered(launch, attempts.back());
    for (TestState& test : launch.tests) {
      if (needs_all || ran.contains(test.name)) store.load(test, stored_functions_);
    }
  }

  /// What had changed for a test by the time of the run. A newer build cannot tell: were the change
  /// undone in it, a failure would look like a flake.
  [[nodiscard]] Change change_of(const TestState& test, std::size_t index) {
    if (age_ == BuildAge::newer) return {Reach::unknown};
    const TicketLaunch& launch = *evidence_[index].launch;
    return change_since(test, launch.identity, declared_inputs(test.name, launch),
                        benches_->finder(index));
  }

  void log_results() {
    Ranking ranking;
    for (std::size_t index = 0; index < evidence_.size(); ++index) {
      const TicketLaunch& launch = *evidence_[index].launch;
      const LaunchState& stored = state_.launches[keys_[index]];
      std::unordered_map<std::string_view, Change> changes;
      for (const TestState& test : stored.tests) {
        if (!test.unloaded.empty()) continue;
        Change& change = changes[test.name] = change_of(test, index);
        ranking.add(keys_[index], stored, test, change);
        keep_likely_suspects(change.functions, test.recording);
      }
      std::unordered_map<std::string_view, Outcome> last;
      for (const LaunchAttempt& attempt : attempts_[index]) {
        for (const Observation& seen : attempt.observations) {
          const auto change = changes.find(seen.test);
          log_result(index, attempt, seen, change == changes.end() ? nullptr : &change->second);
          last[seen.test] = seen.outcome;
        }
      }
      done_.run.tests_run += last.size();
      for (const auto& [test, outcome] : last) {
        if (!is_failure(outcome) && outcome != Outcome::not_run) continue;
        done_.failed.push_back({std::string(test), place_of(launch.identity.key, test)});
      }
    }
    if (!failures_.empty() && ticket_.run.budget.empty()) ranking.apply(names_, results_);
    for (Failure& failure : failures_) suspects_.complete(failure);
  }

  void log_result(std::size_t index, const LaunchAttempt& attempt, const Observation& seen,
                  const Change* change) {
    const bool alone = attempt.inventory && attempt.inventory->size() == 1 &&
                       attempt.observations.size() == 1 && attempt.overhead_us;
    const TestId test = names_.intern(seen.test);
    Result result{test, seen.outcome, change ? novelty_of(change->reach) : Novelty::first};
    if (seen.shares_blame && result.novelty == Novelty::unchanged)
      result.novelty = Novelty::unknown;
    result.wall_us =
        alone ? std::max(seen.wall_us, attempt.wall_us - attempt.queued_us) : seen.wall_us;
    result.cpu_us = seen.cpu_us;
    result.instructions = seen.recorded.instructions;
    result.launch = keys_[index];
    results_.push_back(result);
    if (seen.recorded.recording.program && !seen.recorded.instructions) ++done_.uncounted_cases;

    if (seen.outcome == Outcome::passed && change != nullptr) suspects_.add_pass(*change);
    if (seen.outcome == Outcome::passed || seen.outcome == Outcome::skipped) return;
    Failure& failure = failures_.emplace_back(
        Failure{test, seen.outcome, secrets_.apply(seen.message), seen.location});
    if (change == nullptr) return;
    failure.suspects = suspects_.name(*change, seen.recorded.recording, benches_->workspace(index));
  }

  void measure_run() {
    Run& run = done_.run;
    PaceMeter meter(earlier_runs_);
    Microseconds busy_us = 0;
    Microseconds longest_us = 0;
    Microseconds attempt_count = 0;
    for (std::size_t index = 0; index < evidence_.size(); ++index) {
      Microseconds launch_us = 0;
      for (const LaunchAttempt& attempt : attempts_[index]) {
        measure_pace(state_.launches[keys_[index]], attempt, meter);
        meter.add_queueing(attempt.cpu_us, attempt.queued_us);
        launch_us += attempt.wall_us;
        ++attempt_count;
      }
      busy_us += launch_us;
      longest_us = std::max(longest_us, launch_us);
    }
    run.pace = earlier_runs_.empty() ? measure_machine_pace() : meter.pace();
    run.contention = meter.contention(std::min<std::size_t>(run.jobs, evidence_.size()));
    run.tests_failed = done_.failed.size();
    run.tests_total = std::max(run.tests_total, run.tests_run);
    run.kind = interrupted() ? RunKind::interrupted : RunKind::complete;
    if (interrupted() || evidence_.empty()) return;

    run.testing_us = std::max<Microseconds>(0, verdicts_.ended_us - run.started_us - run.begin_us);
    if (run.budget.empty()) run.full_us = run.testing_us;
    const Microseconds idle_us =
        run.testing_us - reading_time_us(run) - std::max(busy_us / run.jobs, longest_us);
    run.gap_us = std::clamp<Microseconds>(
        idle_us * run.jobs / std::max<Microseconds>(1, attempt_count), 0, longest_gap_us);
  }

  void update_states() {
    FootprintReuser reuser;
    Inheritance inheritance(state_.catalog);
    for (std::size_t index = 0; index < evidence_.size(); ++index) {
      const TicketLaunch& launch = *evidence_[index].launch;
      const StateUpdate update{
          stored_start_us(), done_.run.pace, ticket_.unusual_cases,
          [&](const std::string& test) { return declared_inputs(test, launch); },
          [&](const Recording& before, CaseRecording& now) {
            inheritance.carry(before, now, benches_->finder(index));
          }};
      if (attempts_[index].empty()) continue;
      update_state(state_.launches[keys_[index]], launch, attempts_[index].back(), update, reuser);
    }
  }

  History& history_;
  const Ticket& ticket_;
  const Verdicts& verdicts_;
  const Build& build_;
  BuildAge age_;
  std::vector<LaunchEvidence> evidence_;
  TestNames names_;
  std::vector<Run> earlier_runs_;
  Microseconds opened_us_ = now_us();
  SecretMask secrets_;
  SuiteState state_;
  std::size_t stored_functions_ = state_.catalog.size();
  std::optional<Benches> benches_;
  std::vector<Digest> keys_;                          // For each launch of the evidence.
  std::vector<std::vector<LaunchAttempt>> attempts_;  // Likewise.
  std::vector<Result> results_;
  std::vector<Failure> failures_;
  Suspects suspects_{state_.catalog};
  Ingested done_;
};

}  // namespace

Ingested ingest(const fs::path& run_folder, const Ticket& ticket, const Verdicts& verdicts,
                const Build& build, BuildAge age) {
  std::vector<LaunchEvidence> evidence =
      gather_evidence(ticket, verdicts.attempts, read_traces(run_folder));
  Ingested ingested{ticket.run};
  // A shard is stored even with no tests, so that a merge can tell that none is missing.
  if (evidence.empty() && (ticket.run.deal == 0 || verdicts.ended_us == 0)) return ingested;
  const auto store = [&](History& history) {
    if (has_run(history, ticket.run.uid)) return;
    const auto work =
        std::make_shared<Ingest>(history, ticket, verdicts, build, age, std::move(evidence));
    ingested = work->store();
    ingested.memory = work;
  };
  update_history(ticket.history, store,
                 is_long(ticket, verdicts) ? Scrutiny::whole : Scrutiny::state);
  return ingested;
}

}  // namespace paretest
