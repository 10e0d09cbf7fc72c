// Dealing the longest test first, each to the shard that would end soonest, evens shards out. But
// it also spreads every program, suite and fixture over all of them, and each then pays every
// start-up. So rebalance() also packs under a limit, keeping together the tests that share a cost
// for as long as they fit, and searches for the least limit that works.

#include "planning/allocation.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace paretest {
namespace {

// The search for a limit ends within one part in this many.
constexpr Cost limit_precision = 200;

}  // namespace

Allocation::Allocation(const Tariff& tariff, std::size_t shard_count)
    : tariff_(&tariff), shards_(shard_count, Schedule(tariff)) {}

Allocation::Placement Allocation::place(TestIndex test) {
  const LaunchIndex launch = tariff_->suite->tests[test].launch;
  if (const auto home = homes_.find(launch); home != homes_.end() && tariff_->tests[test].is_tied) {
    return {home->second, shards_[home->second].span_with(test)};
  }
  Placement best;
  for (std::size_t shard = 0; shard < shards_.size(); ++shard) {
    const Placement placement{shard, shards_[shard].span_with(test)};
    if (placement.span < best.span) best = placement;
  }
  return best;
}

bool Allocation::admit(TestIndex test, Cost limit) {
  if (has(test)) return true;
  const bool no_choice = limit == unlimited && shards_.size() == 1;
  const Placement placement = no_choice ? Placement{} : place(test);
  if (placement.span > limit) return false;
  assign(test, placement.shard);
  return true;
}

void Allocation::assign(TestIndex test, std::size_t shard) {
  shards_[shard].add(test);
  if (tariff_->tests[test].is_tied) homes_.try_emplace(tariff_->suite->tests[test].launch, shard);
}

Cost Allocation::span_with(TestIndex test) {
  return place(test).span;
}

std::vector<Allocation::Item> Allocation::items() const {
  std::vector<Cost> tied(tariff_->launches.size());
  for (TestIndex test = 0; test < tariff_->tests.size(); ++test) {
    const Tariff::TestCost& own = tariff_->tests[test];
    if (own.is_tied && has(test)) tied[tariff_->suite->tests[test].launch] += own.own;
  }
  std::vector<Item> items;
  for (TestIndex test = 0; test < tariff_->tests.size(); ++test) {
    if (!has(test)) continue;
    const LaunchIndex index = tariff_->suite->tests[test].launch;
    const SuiteLaunch& launch = tariff_->suite->launches[index];
    const Tariff::LaunchCost& cost = tariff_->launches[index];
    const Tariff::TestCost& own = tariff_->tests[test];
    const Cost work = own.is_tied ? tied[index] : own.own;
    Cost size =
        launch.divisible && launch.cases_known ? cost.overhead + own.set_up + work : cost.whole;
    // What others need goes last, when it has already come along with them.
    for (const LaunchIndex need : launch.needs) size += tariff_->launches[need].whole;
    const bool serves =
        !launch.ctest.fixtures_setup.empty() || !launch.ctest.fixtures_cleanup.empty();
    items.push_back({test, serves ? 0 : size * cost.slots});
  }
  std::ranges::stable_sort(items, std::greater(), &Item::size);
  return items;
}

/// Sorts by fixtures, then launch, then suite, each with the most work first.
void Allocation::group(std::vector<Item>& items) const {
  struct Group {
    Cost work = 0;
    std::size_t number = 0;
  };
  std::map<std::vector<LaunchIndex>, Group> fixtures;
  std::vector<Group> launches(tariff_->launches.size());
  std::vector<Group> suites(tariff_->suite_count);
  std::vector<std::array<const Group*, 3>> groups_of(tariff_->tests.size());
  std::size_t count = 0;
  for (const Item& item : items) {
    const LaunchIndex launch = tariff_->suite->tests[item.test].launch;
    const std::vector<LaunchIndex>& needs = tariff_->suite->launches[launch].needs;
    const std::array groups = {needs.empty() ? &launches[launch] : &fixtures[needs],
                               &launches[launch], &suites[tariff_->tests[item.test].suite]};
    for (std::size_t level = 0; level < groups.size(); ++level) {
      Group& group = *groups[level];
      groups_of[item.test][level] = &group;
      if (group.number == 0) group.number = ++count;
      if (level > 0 && &group == groups[level - 1]) continue;
      group.work += item.size == 0 ? 0 : tariff_->tests[item.test].own;
    }
  }
  std::ranges::stable_sort(items, {}, [&](const Item& item) {
    const auto& [fixture, launch, suite] = groups_of[item.test];
    return std::tuple(item.size == 0, -fixture->work, fixture->number, -launch->work,
                      launch->number, -suite->work, suite->number);
  });
}

std::optional<Allocation> Allocation::packed(std::span<const Item> items, Cost limit) const {
  Allocation fresh(*tariff_, shards_.size());
  const auto pack = [&](TestIndex test) {
    if (fresh.has(test)) return true;
    if (tariff_->tests[test].is_tied) return fresh.admit(test, limit);
    // Where it adds the least work, and then where there is the most room.
    Schedule* best = nullptr;
    std::pair<Cost, Cost> least;
    for (Schedule& shard : fresh.shards_) {
      const std::pair cost(shard.work_of(test), shard.work());
      if ((best != nullptr && cost >= least) || shard.span_with(test) > limit) continue;
      best = &shard;
      least = cost;
    }
    if (best != nullptr) best->add(test);
    return best != nullptr;
  };
  // A test that is long by itself would find no room later.
  std::vector<Item> long_ones;
  std::ranges::copy_if(items, std::back_inserter(long_ones), [&](const Item& item) {
    return item.size > 0 && tariff_->tests[item.test].own > limit / 8;
  });
  std::ranges::stable_sort(long_ones, std::greater(), &Item::size);
  if (!std::ranges::all_of(long_ones, pack, &Item::test)) return std::nullopt;
  if (!std::ranges::all_of(items, pack, &Item::test)) return std::nullopt;
  return fresh;
}

void Allocation::rebalance() {
  if (shards_.size() == 1) return;
  std::vector<Item> all = items();
  Allocation even(*tariff_, shards_.size());
  Schedule together(*tariff_);
  for (const Item& item : all) {
    even.admit(item.test, unlimited);
    together.add(item.test);
  }
  if (even.span() <= span()) *this = std::move(even);

  group(all);
  Cost too_little = together.work() / tariff_->jobs / std::ssize(shards_);
  // The first try shows whether packing gains anything at all.
  for (Cost limit = span() - span() / limit_precision - 1; limit > too_little;) {
    if (std::optional<Allocation> tighter = packed(all, limit)) {
      *this = std::move(*tighter);
    } else {
      too_little = limit;
    }
    if (span() - too_little <= span() / limit_precision + 1) break;
    limit = (too_little + span()) / 2;
  }
}

bool Allocation::has(TestIndex test) const {
  return std::ranges::any_of(shards_, [test](const Schedule& shard) { return shard.has(test); });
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
  const bool open = std::ranges::any_of(
      shards_, [launch](const Schedule& shard) { return shard.has_launch(launch); });
  const Cost shared = cases == 1 ? cost.whole - tariff_->tests[test].own : cost.overhead / cases;
  const StoringCost& storing = tariff_->storing[cost.program];
  const Cost stored = storing.test_us + (open ? 0 : storing.launch_us / cases);
  return (tariff_->tests[test].own + (open ? 0 : shared)) * cost.slots + stored * tariff_->jobs;
}

}  // namespace paretest
