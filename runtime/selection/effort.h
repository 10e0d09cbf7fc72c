#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

#include "selection/options.h"

namespace paretest {

/// A step is one turn of an inner loop, and takes a little under a nanosecond.
using Steps = std::int64_t;

/// Counts a search's steps against its allowance. Only a time limit makes it read the clock.
/// Not thread-safe: give each thread its own, from `fork`.
class Effort {
 public:
  /// How often `exhausted` looks at the clock and reports progress.
  static constexpr Steps steps_between_looks = 1'000'000;

  /// Allows `steps` times `options.effort`. The time limit runs from now.
  Effort(double steps, const SearchOptions& options);

  /// A separate allowance with the same deadline, which reports no progress.
  [[nodiscard]] Effort fork(Steps steps) const;

  /// Allows `steps` more, scaled likewise.
  void extend(double steps);

  void spend(std::size_t steps) { spent_ += static_cast<Steps>(steps); }
  [[nodiscard]] Steps spent() const { return spent_; }
  [[nodiscard]] Steps left() const { return late_ ? 0 : std::max<Steps>(limit_ - spent_, 0); }

  [[nodiscard]] bool exhausted() {
    if (spent_ >= next_look_) look_up();
    return late_ || spent_ >= limit_;
  }

  /// Lowers the allowance to `steps` from now, for as long as it lives.
  class Cap {
   public:
    Cap(Effort& effort, Steps steps) : effort_(effort), outer_limit_(effort.limit_) {
      effort.limit_ = std::min(effort.limit_, effort.spent_ + steps);
    }
    Cap(const Cap&) = delete;
    Cap& operator=(const Cap&) = delete;
    ~Cap() { effort_.limit_ = outer_limit_; }

   private:
    Effort& effort_;
    Steps outer_limit_;
  };

 private:
  using Clock = std::chrono::steady_clock;

  void look_up();

  double scale_;
  Steps total_ = 1;
  Steps limit_ = 1;
  Steps spent_ = 0;
  Steps next_look_ = 0;
  bool late_ = false;
  Clock::time_point start_ = Clock::now();
  std::optional<double> time_limit_s_;
  std::function<void(double)> on_progress_;
};

}  // namespace paretest
