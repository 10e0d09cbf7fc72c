#pragma once

#include <deque>
#include <random>

#include "planning/needs.h"
#include "planning/plan.h"

namespace paretest {

/// Builds a recorded suite by hand. Each test covers lines that weigh 1.
class MadeUpSuite {
 public:
  MadeUpSuite() { suite.runs.emplace_back(); }

  Launch& add_launch(const std::string& name, Microseconds overhead_us = 0) {
    SuiteLaunch& launch = suite.launches.emplace_back();
    launch.ctest.name = name;
    launch.identity.tag = suite.launches.size();
    launch.overhead_us = overhead_us;
    return launch.ctest;
  }

  /// Adds a case to the last launch.
  Test& add_test(Microseconds time_us, std::vector<std::uint32_t> covers = {}) {
    suite.launches.back().tests.push_back(suite.tests.size());
    for (const std::uint32_t line : covers) {
      if (line >= requirements.groups.size()) requirements.groups.resize(line + 1, {SourceLine{}});
    }
    requirements.covers.push_back(std::move(covers));
    return suite.tests.emplace_back(
        Test{.name = "unit:Made.Up" + std::to_string(suite.tests.size()),
             .launch = static_cast<LaunchIndex>(suite.launches.size() - 1),
             .is_case = true,
             .state = &states.emplace_back(TestState{.instructions = time_us}),
             .time_us = time_us,
             .instructions = static_cast<Instructions>(time_us)});
  }

  /// Launches of one case or many, some serial, locked or wide, with fixtures and changes.
  void add_random_launches(std::mt19937& random, int count) {
    for (int index = 0; index < count; ++index) {
      Launch& launch = add_launch("launch" + std::to_string(index), 1 + random() % 300);
      launch.run_serial = random() % 15 == 0;
      launch.processors = random() % 15 == 0 ? 2 : 1;
      if (random() % 10 == 0) launch.locks = {"port"};
      if (index == 0) launch.fixtures_setup = {"server"};
      if (index > 0 && random() % 10 == 0) launch.fixtures_required = {"server"};
      for (auto cases = random() % 4 == 0 ? 1 + random() % 20 : 1; cases > 0; --cases) {
        const auto line = static_cast<std::uint32_t>(random() % 50);
        Test& test = add_test(1 + random() % 1000, {line, line + 1});
        if (random() % 8 == 0) test.change.reach = static_cast<Reach>(random() % 4);
      }
    }
  }

  Plan plan(const std::string& budget, int jobs = 1, Shard shard = {}) {
    for (SuiteLaunch& launch : suite.launches) launch.needs.clear();
    find_needs(suite.launches);
    return make_plan(suite, requirements, {parse_budget(budget), shard, jobs, jobs});
  }

  Suite suite;
  Requirements requirements{.files = {"<source>/made_up.cpp"}, .file_weights = {1}};
  std::deque<TestState> states;
};

}  // namespace paretest
