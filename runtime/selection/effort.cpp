#include "selection/effort.h"

#include <algorithm>

namespace paretest {

Effort::Effort(double steps, const SearchOptions& options)
    : scale_(options.effort),
      time_limit_s_(options.time_limit_s),
      on_progress_(options.on_progress) {
  extend(steps);
}

void Effort::extend(double steps) {
  const auto more = static_cast<Steps>(std::clamp(steps * scale_, 0.0, 1e17));
  total_ += more;
  limit_ += more;
}

Effort Effort::fork(Steps steps) const {
  Effort forked(static_cast<double>(steps), {.time_limit_s = time_limit_s_});
  forked.start_ = start_;
  return forked;
}

void Effort::look_up() {
  next_look_ = spent_ + steps_between_looks;
  if (time_limit_s_) {
    late_ = std::chrono::duration<double>(Clock::now() - start_).count() >= *time_limit_s_;
  }
  if (on_progress_) on_progress_(std::min(static_cast<double>(spent_) / total_, 1.0));
}

}  // namespace paretest
