#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "selection/options.h"

namespace paretest {

/// Shows on standard error how far a search has come, once it has taken a while. A terminal gets
/// one line that is redrawn and then erased; a log gets a line every ten seconds.
class Progress {
 public:
  explicit Progress(std::string activity);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `options`, reporting here. They may not outlive this.
  [[nodiscard]] SearchOptions watching(SearchOptions options);

 private:
  using Clock = std::chrono::steady_clock;

  void show(double share);

  std::string activity_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point next_;
  std::mutex mutex_;
};

}  // namespace paretest
