#pragma once

#include <limits>
#include <map>
#include <optional>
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
  void assign(TestIndex test, std::size_t shard);
  /// The least that its shard would take with it.
  [[nodiscard]] Cost span_with(TestIndex test);

  /// Deals the same tests out afresh, so that the longest shard is as short as can be found.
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

  /// One of the tests that it has.
  struct Item {
    TestIndex test = 0;
    Cost size = 0;  ///< Its work in a shard of its own. 0 for a fixture, which others bring.
  };
  [[nodiscard]] std::vector<Item> items() const;
  void group(std::vector<Item>& items) const;
  [[nodiscard]] std::optional<Allocation> packed(std::span<const Item> items, Cost limit) const;

  const Tariff* tariff_;
  std::vector<Schedule> shards_;
  std::map<LaunchIndex, std::size_t> homes_;  ///< The shards of tied cases.
};

}  // namespace paretest
