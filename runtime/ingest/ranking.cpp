#include "ingest/ranking.h"

#include <map>
#include <numeric>

#include "planning/priority.h"
#include "selection/order.h"

namespace paretest {

void Ranking::add(Digest launch_key, const LaunchState& launch, const TestState& state,
                  const Change& change) {
  if (change.reach != Reach::direct) return;
  const Microseconds overhead_us = launch.tests.size() == 1 ? launch.overhead_us : 0;
  affected_.tests.push_back({.name = state.name,
                             .state = &state,
                             .time_us = state.cpu_us + state.wait_us + overhead_us,
                             .change = change});
  launch_keys_.push_back(launch_key);
}

void Ranking::apply(TestNames& names, std::span<Result> results) const {
  Problem problem = change_problem(affected_);
  std::vector<TestIndex> tests(problem.tests.size());
  std::ranges::iota(tests, 0);
  for (const TestIndex test : tests) {
    problem.tests[test].cost = std::max<Cost>(1, affected_.tests[test].time_us);
  }
  std::map<std::pair<Digest, TestId>, std::uint32_t> ranks;
  std::uint32_t rank = 0;
  for (const TestIndex test : fail_early_order(problem, tests)) {
    ranks[{launch_keys_[test], names.intern(affected_.tests[test].name)}] = ++rank;
  }
  for (Result& result : results) {
    const auto found = ranks.find({result.launch, result.test});
    if (found != ranks.end()) result.rank = found->second;
  }
}

}  // namespace paretest
