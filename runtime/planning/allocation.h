#pragma once

#include <limits>
#include <span>
#include <vector>

#include "planning/schedule.h"

namespace paretest {

inline constexpr Cost unlimited = std::numeric_limits<Cost>::max();

/// The schedules of all the shards of a run. A test goes to the shard that would end soonest.
class Allocation {
 public:
  Allocation(const Tariff& tariff, std::size_t shard_count);

  /// Adds a test and what it needs, unless its shard would then take longer than `limit`.
  bool admit(TestIndex test, Cost limit);
  /// Adds a test and what it needs to this shard.
  void assign(TestIndex test, std::size_t shard) { shards_[shard].add(test); }
  /// The least that its shard would take with it.
  [[nodiscard]] Cost span_with(TestIndex test);

  /// The same tests dealt out afresh, longest first, if the longest shard is then shorter.
  void rebalance();

  [[nodiscard]] bool has(TestIndex test) const;
  [[nodiscard]] Cost span() const;
  [[nodiscard]] Cost work() const;
  [[nodiscard]] std::span<const Schedule> shards() const { return shards_; }

  /// No more than what adding a test adds to work(), however many others come with it.
  [[nodiscard]] Cost least_work(TestIndex test) const;

 private:
  struct Placement {
    std::size_t shard = 0;
    Cost span = unlimited;
  };
  [[nodiscard]] Placement place(TestIndex test);

  const Tariff* tariff_;
  std::vector<Schedule> shards_;
};

}  // namespace paretest
