#include "planning/allocation.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "planning/made_up_suite.h"

namespace paretest {
namespace {

Cost longest_shard(MadeUpSuite& made, std::size_t count, int jobs = 1) {
  find_needs(made.suite.launches);
  const Tariff tariff = Tariff::time(made.suite, jobs, jobs);
  Allocation allocation(tariff, count);
  for (TestIndex test = 0; test < made.suite.tests.size(); ++test) {
    allocation.admit(test, unlimited);
  }
  allocation.rebalance();
  for (TestIndex test = 0; test < made.suite.tests.size(); ++test) {
    const auto copies = std::ranges::count_if(
        allocation.shards(), [&](const Schedule& shard) { return shard.has(test); });
    const Launch& launch = made.suite.launches[made.suite.tests[test].launch].ctest;
    EXPECT_TRUE(copies == 1 || (copies > 1 && !launch.fixtures_setup.empty())) << test;
  }
  return allocation.span();
}

/// No shard can end sooner. Under a limit, a program whose cases take w and whose start-up takes s
/// needs at least w / (limit - s) processes, and all the shards must hold all of that.
Cost lower_bound(const Suite& suite, Cost count) {
  Cost limit = 0;
  for (const auto& test : suite.tests) {
    limit = std::max(limit, suite.launches[test.launch].overhead_us + test.time_us);
  }
  for (;; limit += 1 + limit / 1000) {
    Cost total = 0;
    for (const SuiteLaunch& launch : suite.launches) {
      Cost work = 0;
      for (const TestIndex test : launch.tests) work += suite.tests[test].time_us;
      const Cost room = limit - launch.overhead_us;
      total += work + launch.overhead_us * ((work + room - 1) / room);
    }
    if (total <= limit * count) return limit - 1 - limit / 1000;
  }
}

TEST(Allocation, ShardsAreWithinATwentiethOfALowerBound) {
  for (int seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    std::lognormal_distribution<double> size(6, 1);
    MadeUpSuite made;
    for (auto programs = 1 + random() % 30; programs > 0; --programs) {
      made.add_launch("program" + std::to_string(programs), 1 + random() % 3000);
      for (auto cases = 10 + random() % 100; cases > 0; --cases) {
        made.add_test(1 + static_cast<Microseconds>(size(random)));
      }
    }
    const int count = 2 << (seed % 3);
    const Cost bound = lower_bound(made.suite, count);
    const Cost longest = longest_shard(made, count);
    EXPECT_GE(longest, bound) << seed;
    EXPECT_LE(longest, bound * 105 / 100) << seed;
  }
}

TEST(Allocation, ACostlySuiteIsSetUpInOneShard) {
  MadeUpSuite made;
  made.add_launch("program");
  for (int index = 0; index < 40; ++index) {
    auto& test = made.add_test(100);
    test.name = "unit:Suite" + std::to_string(index / 10) + ".Case" + std::to_string(index);
    test.suite_us = 150;
  }
  EXPECT_EQ(longest_shard(made, 4), 1150);
}

TEST(Allocation, AFixtureStaysWithItsUsers) {
  MadeUpSuite made;
  for (const std::string fixture : {"database", "server"}) {
    made.add_launch(fixture).fixtures_setup = {fixture};
    made.add_test(150);
    for (int user = 0; user < 10; ++user) {
      made.add_launch(fixture + std::to_string(user)).fixtures_required = {fixture};
      made.add_test(100);
    }
  }
  EXPECT_EQ(longest_shard(made, 2), 1150);
}

TEST(Allocation, ALargeProgramIsSplitThoughEachShardHasManyJobs) {
  MadeUpSuite made;
  made.add_launch("large", 50);
  for (int test = 0; test < 40; ++test) made.add_test(100);
  for (int small = 0; small < 20; ++small) {
    made.add_launch("small" + std::to_string(small), 50);
    made.add_test(100);
  }
  EXPECT_EQ(longest_shard(made, 4, 4), 1050);
}

}  // namespace
}  // namespace paretest
