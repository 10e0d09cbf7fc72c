#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

namespace paretest {

using namespace std::chrono_literals;

Progress::Progress(std::string activity)
    : activity_(std::move(activity)),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_(Clock::now() + (on_terminal_ ? 500ms : 10s)) {}

Progress::~Progress() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
}

SearchOptions Progress::watching(SearchOptions options) {
  options.on_progress = [this](double share) { show(share); };
  return options;
}

void Progress::show(double share) {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < next_) return;
  next_ = Clock::now() + (on_terminal_ ? 100ms : 10s);
  drawn_ = on_terminal_;
  fmt::print(stderr, "{}paretest: {}: {:.0f}%{}", on_terminal_ ? "\r" : "", activity_, 100 * share,
             on_terminal_ ? "\x1b[K" : "\n");
}

}  // namespace paretest
