#include "ingest/state_update.h"

#include <gtest/gtest.h>

namespace paretest {
namespace {

Observation seen(const char* test, Outcome outcome, Microseconds wall_us, Microseconds cpu_us = 0) {
  return {.test = test, .outcome = outcome, .timed = true, .wall_us = wall_us, .cpu_us = cpu_us};
}

class StateUpdates : public testing::Test {
 protected:
  void apply(std::vector<Observation> observations, Digest command, bool judged = true) {
    const LaunchAttempt attempt{.observations = std::move(observations), .judged = judged};
    update_state(state, {.identity = {.command = command}}, attempt,
                 {++clock, pace, false, [](const std::string&) { return Digest{0}; }}, reuser);
  }

  LaunchState state;
  FootprintReuser reuser;
  Microseconds clock = 100;
  double pace = 1;
};

TEST_F(StateUpdates, SmoothTimesAndIgnoreAnEarlyFailure) {
  apply({seen("a", Outcome::passed, 100, 40)}, 1);
  apply({seen("a", Outcome::passed, 200, 60)}, 1);
  apply({seen("a", Outcome::failed, 5, 5)}, 1);
  EXPECT_EQ(state.tests[0].cpu_us, 50);
  EXPECT_EQ(state.tests[0].wait_us, 100);
  EXPECT_EQ(state.tests[0].outcome, Outcome::failed);
}

TEST_F(StateUpdates, KeepWhatASkipOrAnUnjudgedPassCannotVouchFor) {
  apply({seen("a", Outcome::failed, 1)}, 1);
  apply({seen("a", Outcome::skipped, 1)}, 2);
  apply({seen("a", Outcome::passed, 1)}, 3, false);
  EXPECT_EQ(state.tests[0].outcome, Outcome::failed);
  EXPECT_EQ(state.tests[0].command, 1U);
}

TEST_F(StateUpdates, CountOneFailureAmongRepetitions) {
  apply({seen("a", Outcome::failed, 1), seen("a", Outcome::passed, 2)}, 1);
  EXPECT_EQ(state.tests.at(0).outcome, Outcome::failed);
  EXPECT_EQ(state.tests[0].wait_us, 3);
}

TEST_F(StateUpdates, IgnoreARunThatIsStoredLate) {
  apply({seen("a", Outcome::failed, 1)}, 1);
  clock = 0;
  apply({seen("a", Outcome::passed, 1)}, 1);
  EXPECT_EQ(state.tests[0].outcome, Outcome::failed);
}

TEST_F(StateUpdates, TellASlowerMachineFromMoreWork) {
  Observation work = seen("a", Outcome::passed, 50'000, 50'000);
  work.recorded.instructions = 1000;
  apply({work}, 1);
  const auto pace_after = [&](Microseconds cpu_us, Instructions instructions) {
    work.wall_us = work.cpu_us = cpu_us;
    work.recorded.instructions = instructions;
    PaceMeter meter({});
    measure_pace(state, {.observations = {work}}, meter);
    return meter.pace();
  };
  EXPECT_DOUBLE_EQ(pace_after(150'000, 1000), 3);
  EXPECT_DOUBLE_EQ(pace_after(150'000, 3000), 1);
}

TEST_F(StateUpdates, TakeThePaceOnlyFromAWholeLaunchsOverhead) {
  LaunchState stored{.overhead_us = 60'000, .tests = {{"unit:A.One"}, {"unit:A.Two"}}};
  const auto pace_after_one_case = [&] {
    PaceMeter meter({});
    measure_pace(stored, {.observations = {{"unit:A.One"}}, .overhead_us = 30'000}, meter);
    return meter.pace();
  };
  EXPECT_DOUBLE_EQ(pace_after_one_case(), 1);
  stored.tests.pop_back();
  EXPECT_DOUBLE_EQ(pace_after_one_case(), 0.5);
}

}  // namespace
}  // namespace paretest
