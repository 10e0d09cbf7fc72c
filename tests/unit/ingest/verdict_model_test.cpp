// Random endings of a launch go from traces and ctest's verdict to stored states. Whatever happens,
// no failure may be lost, and no pass may be made up.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "ingest/state_update.h"
#include "support/scratch_folder.h"

namespace paretest {
namespace {

const std::vector<std::string> all_cases = {"S.A", "S.B", "S.C", "S.D"};

/// What really happened in one process.
struct Episode {
  Trace trace{.finished = true, .inventory = all_cases, .suites = {{"S"}}};
  bool has_started = true;  ///< It got as far as GoogleTest.
  bool fails = false;
  bool is_interrupted = false;

  [[nodiscard]] const CaseTrace* find(const std::string& name) const {
    const auto ran = std::ranges::find(trace.cases, name, &CaseTrace::name);
    return has_started && ran != trace.cases.end() ? &*ran : nullptr;
  }
};

Episode random_episode(std::mt19937& random) {
  const auto one_in = [&](unsigned count) { return random() % count == 0; };
  Episode episode{.has_started = !one_in(15), .is_interrupted = one_in(10)};
  Trace& trace = episode.trace;
  if (one_in(15)) trace.suites[0].failure = "no fixture";
  for (const std::string& name : all_cases) {
    if (one_in(3)) continue;  // A budget left it out.
    const CaseEnd end = one_in(4) ? static_cast<CaseEnd>(random() % 4) : CaseEnd::passed;
    trace.cases.push_back({.name = name, .end = end, .wall_us = 10});
    episode.fails |= end == CaseEnd::failed || end == CaseEnd::unfinished;
    trace.finished = end != CaseEnd::unfinished;
    if (!trace.finished) break;
  }
  const bool fails_at_exit = one_in(10);
  episode.fails |= fails_at_exit || !episode.has_started || !trace.suites[0].failure.empty();
  return episode;
}

/// The history of one launch, whose command stands for the version of its code.
class Launches {
 public:
  void run(const Episode& episode, Digest version, Microseconds started_us) {
    const TicketLaunch launch{"all", {.command = version, .executable = "unit"}};
    LaunchEvidence evidence{&launch};
    std::vector<std::vector<CaseRecording>> recordings;
    if (episode.has_started) {
      evidence.traces = {episode.trace};
      recordings.emplace_back(episode.trace.cases.size());
    }
    if (!episode.is_interrupted) {
      evidence.attempts = {{"all", 1, episode.fails ? AttemptEnd::failed : AttemptEnd::passed}};
    }
    std::vector<std::string> known;
    for (const TestState& test : state.tests) known.push_back(test.name);
    const auto attempts = observe(evidence, recordings, known, Build{}, episode.is_interrupted);
    FootprintReuser reuser;
    update_state(
        state, launch, attempts.back(),
        {started_us, 1, false, [](const std::string&) { return Digest{0}; }, [](auto&, auto&) {}},
        reuser);
  }

  /// Whether a plan for `version` would leave the case out as unaffected.
  [[nodiscard]] bool trusts(const std::string& name, Digest version) const {
    const auto test = std::ranges::find(state.tests, "unit:" + name, &TestState::name);
    return test != state.tests.end() && test->outcome == Outcome::passed &&
           test->command == version;
  }

  LaunchState state;
};

TEST(VerdictModel, ACaseIsTrustedOnlyAfterPassingOnThisCodeAndAlwaysAfterACleanPass) {
  for (int seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Launches launches;
    std::map<std::string, Digest> passed_on;  // 0 once it has failed since.
    Digest version = 1;
    for (int run = 0; run < 20; ++run) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", run " << run);
      version += random() % 3 == 0 ? 1 : 0;
      const Episode episode = random_episode(random);
      launches.run(episode, version, run + 1);

      for (const std::string& name : all_cases) {
        const CaseTrace* ran = episode.find(name);
        const bool is_judged = ran != nullptr && !episode.is_interrupted;
        const bool passed = is_judged && ran->end == CaseEnd::passed;
        if (passed) passed_on[name] = version;
        if ((ran != nullptr && ran->end == CaseEnd::failed) ||
            (is_judged && ran->end == CaseEnd::unfinished) ||
            (is_judged && !episode.trace.suites[0].failure.empty())) {
          passed_on[name] = 0;
        }
        const bool is_trusted = launches.trusts(name, version);
        ASSERT_TRUE(!is_trusted || passed_on[name] == version) << name;
        ASSERT_TRUE(is_trusted || !passed || episode.fails) << name;
      }
      const bool has_failure = std::ranges::any_of(
          launches.state.tests, [](const TestState& test) { return is_failure(test.outcome); });
      ASSERT_TRUE(has_failure || !episode.fails || episode.is_interrupted);
    }
  }
}

/// A process in which S.A ran once for each bit of `failures` up to `count`.
Episode repeats(unsigned count, unsigned failures) {
  Episode episode{.fails = failures != 0};
  for (unsigned each = 0; each < count; ++each) {
    const bool fails = (failures >> each) % 2 == 1;
    episode.trace.cases.push_back(
        {.name = "S.A", .end = fails ? CaseEnd::failed : CaseEnd::passed});
  }
  return episode;
}

TEST(VerdictModel, OneFailureAmongRepeatsFailsTheCase) {
  for (unsigned failures = 0; failures < 16; ++failures) {
    Launches launches;
    launches.run(repeats(4, failures), 1, 1);
    EXPECT_EQ(launches.trusts("S.A", 1), failures == 0) << failures;
  }
}

TEST(VerdictModel, TheLatestRunDecidesInWhateverOrderRunsAreStored) {
  for (unsigned failures = 0; failures < 8; ++failures) {
    std::vector<unsigned> order = {0, 1, 2};
    do {
      Launches launches;
      for (const unsigned run : order) launches.run(repeats(1, (failures >> run) % 2), 1, run + 1);
      EXPECT_EQ(launches.trusts("S.A", 1), failures < 4) << failures;
    } while (std::ranges::next_permutation(order).found);
  }
}

TEST(VerdictModel, NamesakesAndRepeatsEachKeepTheirOwnAttempts) {
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Ticket ticket;
    std::vector<Attempt> attempts;
    for (std::size_t index = 0; index < 8; ++index) {
      const std::string name(1, static_cast<char>('a' + random() % 3));
      ticket.launches.push_back({name});
      attempts.insert(attempts.end(), 1 + index % 3, {name, index + 1});
    }
    std::ranges::shuffle(attempts, random);
    const std::vector<LaunchEvidence> gathered = gather_evidence(ticket, attempts, {});
    ASSERT_EQ(gathered.size(), ticket.launches.size());
    for (std::size_t index = 0; index < gathered.size(); ++index) {
      ASSERT_EQ(std::ranges::count(gathered[index].attempts, index + 1, &Attempt::number),
                1 + index % 3);
    }
  }
}

TEST(VerdictFile, ComesBackWholeOrNotAtAll) {
  const ScratchFolder folder;
  write_verdicts(folder.path(), {{{"a;b", 300, AttemptEnd::not_run, 12, true, "why"}}, 1LL << 50});
  const Verdicts verdicts = read_verdicts(folder.path()).value();
  EXPECT_EQ(verdicts.ended_us, 1LL << 50);
  const Attempt& attempt = verdicts.attempts.at(0);
  EXPECT_EQ(std::tie(attempt.name, attempt.number, attempt.verdict, attempt.output),
            std::tuple("a;b", 300U, AttemptEnd::not_run, "why"));

  const std::string bytes = read_file(folder.path() / "verdicts");
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    write_file(folder.path() / "verdicts", bytes.substr(0, size));
    EXPECT_FALSE(read_verdicts(folder.path())) << size;
  }
}

}  // namespace
}  // namespace paretest
