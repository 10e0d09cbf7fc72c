#pragma once

// Predicts times from the history.
//
// A stored time has two parts. The CPU part is divided by the pace of the machine that measured it,
// and multiplied by the pace of the latest run when it is used: so one small run on a slower
// machine corrects the prediction for every test. The waiting part, such as sleep, is kept as is.
// Time spent waiting for a processor falls on tests by chance, so it is no part of either: it is
// spread over all CPU time as the run's contention.
//
// A history's first run has nothing to compare with, so it times a fixed piece of work. Histories
// that began on different machines thus share one unit, and merge without conversion.

#include <algorithm>
#include <span>
#include <type_traits>
#include <vector>

#include "planning/suite.h"

namespace paretest {

/// The lower median, or `otherwise` if there are no values.
template <typename Value>
[[nodiscard]] Value median(std::vector<Value> values, std::type_identity_t<Value> otherwise) {
  if (values.empty()) return otherwise;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// The runs that ctest made in a configuration, oldest first.
[[nodiscard]] std::vector<Run> read_own_runs(History& history, const std::string& configuration);

/// Fills in the times and instructions of tests, and the overheads of launches.
void predict_costs(Suite& suite);

/// The part of a run's `testing_us` in which ctest reads its tests.
[[nodiscard]] Microseconds reading_time_us(const Run& run);

/// The pace of this machine by a fixed piece of work, which takes about 2 ms.
[[nodiscard]] double measure_machine_pace();

/// Works out a run's pace from work that has been measured before.
class PaceMeter {
 public:
  explicit PaceMeter(std::span<const Run> runs);

  /// `stored_us` is what the work took at pace 1.
  void add(double stored_us, Microseconds measured_us);

  /// That of the previous run, unless enough was added to tell.
  [[nodiscard]] double pace() const;

  void add_queueing(Microseconds cpu_us, Microseconds queued_us);

  /// Likewise. Leaves out what the run's own `parallel_launches` did to one another.
  [[nodiscard]] double contention(std::size_t parallel_launches) const;

 private:
  double previous_;
  double previous_contention_;
  double cpu_us_ = 0;
  double queued_us_ = 0;
  double stored_us_ = 0;
  double measured_us_ = 0;
};

}  // namespace paretest
