#include "planning/timing.h"

#include <gtest/gtest.h>

#include "planning/made_up_suite.h"

namespace paretest {
namespace {

TEST(Timing, LaunchesOfOneCaseShareTheirProgramsStartUp) {
  MadeUpSuite made;
  made.suite.state = std::make_unique<SuiteState>();
  // The last has never run.
  for (const Microseconds stored_us : {500, 1000, 1500, 90'000, 0}) {
    made.add_launch("launch");
    Identity& identity = made.suite.launches.back().identity;
    identity.key = identity.tag;
    identity.executable = "unit";
    identity.only_test = made.add_test(1).name;
    if (stored_us > 0) made.suite.state->launches[identity.key].overhead_us = stored_us;
  }
  predict_costs(made.suite);
  std::vector<Microseconds> predicted_us;
  predicted_us.reserve(made.suite.launches.size());
  for (const SuiteLaunch& launch : made.suite.launches) predicted_us.push_back(launch.overhead_us);
  EXPECT_EQ(predicted_us, (std::vector<Microseconds>{1000, 1000, 1000, 90'000, 1000}));
}

}  // namespace
}  // namespace paretest
