#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "planning/suite.h"

namespace paretest {

/// What running a suite's tests costs, in the unit of a budget.
struct Tariff {
  /// Wall time with ctest's `jobs`, on a machine of `cores` processors.
  [[nodiscard]] static Tariff time(const Suite& suite, int jobs, int cores);
  /// Likewise, with the time that Paretest takes to store the tests' results.
  [[nodiscard]] static Tariff time_and_storing(const Suite& suite, int jobs, int cores);
  /// The plain sum of instructions.
  [[nodiscard]] static Tariff instructions(const Suite& suite);

  struct TestCost {
    Cost own = 0;
    Cost cpu = 0;
    Cost set_up = 0;          ///< Paid once for its suite in its launch.
    std::uint32_t suite = 0;  ///< Numbers those.
    bool is_tied = false;     ///< It goes to the same shard as the other tied cases of its launch.
  };
  struct LaunchCost {
    Cost overhead = 0;
    Cost whole = 0;  ///< With all its tests.
    Cost whole_cpu = 0;
    int slots = 1;  ///< The jobs that it takes up.
    std::uint32_t program = 0;
  };

  const Suite* suite = nullptr;
  int jobs = 1;
  int cores = 1;
  std::vector<TestCost> tests;
  std::vector<LaunchCost> launches;
  std::uint32_t suite_count = 0;
  /// For each program. It is paid after the tests, so no job shares it.
  std::vector<StoringCost> storing = {{}};
};

/// The tests that one ctest command will run, and how long that takes.
///
/// The span is the time of storing and of the launches that take up every job, plus the longest of:
/// the rest shared evenly among the jobs; their CPU time shared among the cores; the largest of
/// them packed into the jobs, longest first; those that hold one resource lock; and a launch after
/// its needs.
class Schedule {
 public:
  explicit Schedule(const Tariff& tariff);

  /// Adds a test, with what it needs.
  void add(TestIndex test);
  /// What span() would be after add(test).
  [[nodiscard]] Cost span_with(TestIndex test);
  /// What add(test) would add to work().
  [[nodiscard]] Cost work_of(TestIndex test) const;

  [[nodiscard]] Cost span() const;
  /// The summed cost of its launches, each times the jobs that it takes up.
  [[nodiscard]] Cost work() const { return totals_.exclusive * tariff_->jobs + totals_.shared; }
  [[nodiscard]] bool has(TestIndex test) const;
  [[nodiscard]] bool has_launch(LaunchIndex launch) const { return open_[launch]; }
  [[nodiscard]] Cost load(LaunchIndex launch) const { return loads_[launch]; }

  /// If starting the launches in `order` would leave a long one running after the rest, moves the
  /// long ones to the front, longest first, as span() assumes.
  void start_long_launches_in_time(std::vector<LaunchIndex>& order) const;

 private:
  struct Step {
    LaunchIndex launch = 0;
    Cost cost = 0;
    Cost cpu = 0;
    Cost storing = 0;
  };
  struct Totals {
    Cost exclusive = 0;
    Cost shared = 0;
    Cost cpu = 0;
    Cost chain = 0;
  };

  [[nodiscard]] std::vector<Step> steps_for(TestIndex test) const;
  [[nodiscard]] Cost storing_for(LaunchIndex launch, std::size_t tests) const;
  void apply(std::span<const Step> steps, int sign);
  void extend_chain(LaunchIndex launch);
  /// When the last of `launches` ends, if each starts as soon as it can, in order.
  [[nodiscard]] Cost packed_span(std::span<const LaunchIndex> launches) const;

  const Tariff* tariff_;
  std::vector<bool> chosen_;
  std::vector<bool> open_;
  std::vector<bool> suite_open_;
  std::vector<bool> program_open_;
  std::vector<Cost> loads_;
  Totals totals_;
  std::map<std::string_view, Cost> locked_;
  std::set<std::pair<Cost, LaunchIndex>, std::greater<>> by_load_;
};

}  // namespace paretest
