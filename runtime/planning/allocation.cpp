#include "planning/allocation.h"

#include <algorithm>

namespace paretest {

Allocation::Allocation(const Tariff& tariff, std::size_t shard_count)
    : tariff_(&tariff), shards_(shard_count, Schedule(tariff)) {}

Allocation::Placement Allocation::place(TestIndex test) {
  const LaunchIndex launch = tariff_->suite->tests[test].launch;
  // Cases that no plan names run wherever their launch does, so such a launch stays in one shard.
  const bool stays_together = !tariff_->suite->launches[launch].cases_known;
  Placement best;
  for (std::size_t shard = 0; shard < shards_.size(); ++shard) {
    const Placement placement{shard, shards_[shard].span_with(test)};
    if (stays_together && shards_[shard].has_launch(launch)) return placement;
    if (placement.span < best.span) best = placement;
  }
  return best;
}

bool Allocation::admit(TestIndex test, Cost limit) {
  if (has(test)) return true;
  const bool no_choice = limit == unlimited && shards_.size() == 1;
  const Placement placement = no_choice ? Placement{} : place(test);
  if (placement.span > limit) return false;
  shards_[placement.shard].add(test);
  return true;
}

Cost Allocation::span_with(TestIndex test) {
  return place(test).span;
}

void Allocation::rebalance() {
  if (shards_.size() == 1) return;
  std::vector<std::pair<Cost, TestIndex>> tests;
  for (TestIndex test = 0; test < tariff_->tests.size(); ++test) {
    if (!has(test)) continue;
    const LaunchIndex index = tariff_->suite->tests[test].launch;
    const SuiteLaunch& launch = tariff_->suite->launches[index];
    const Tariff::LaunchCost& cost = tariff_->launches[index];
    Cost size = launch.divisible && launch.cases_known ? cost.overhead + tariff_->tests[test].own
                                                       : cost.whole;
    // What others need goes last, when it has already come along with them.
    for (const LaunchIndex need : launch.needs) size += tariff_->launches[need].whole;
    const bool serves =
        !launch.ctest.fixtures_setup.empty() || !launch.ctest.fixtures_cleanup.empty();
    tests.emplace_back(serves ? 0 : -size * cost.slots, test);
  }
  std::sort(tests.begin(), tests.end());
  Allocation fresh(*tariff_, shards_.size());
  for (const auto& [size, test] : tests) fresh.admit(test, unlimited);
  if (fresh.span() <= span()) shards_ = std::move(fresh.shards_);
}

bool Allocation::has(TestIndex test) const {
  return std::any_of(shards_.begin(), shards_.end(),
                     [test](const Schedule& shard) { return shard.has(test); });
}

Cost Allocation::span() const {
  Cost span = 0;
  for (const Schedule& shard : shards_) span = std::max(span, shard.span());
  return span;
}

Cost Allocation::work() const {
  Cost work = 0;
  for (const Schedule& shard : shards_) work += shard.work();
  return work;
}

Cost Allocation::least_work(TestIndex test) const {
  const LaunchIndex launch = tariff_->suite->tests[test].launch;
  const Tariff::LaunchCost& cost = tariff_->launches[launch];
  const auto cases = static_cast<Cost>(tariff_->suite->launches[launch].tests.size());
  const bool open = std::any_of(shards_.begin(), shards_.end(), [launch](const Schedule& shard) {
    return shard.has_launch(launch);
  });
  const Cost shared = cases == 1 ? cost.whole - tariff_->tests[test].own : cost.overhead / cases;
  const StoringCost& storing = tariff_->storing[cost.program];
  const Cost stored = storing.test_us + (open ? 0 : storing.launch_us / cases);
  return (tariff_->tests[test].own + (open ? 0 : shared)) * cost.slots + stored * tariff_->jobs;
}

}  // namespace paretest
