#pragma once

#include "selection/problem.h"

namespace paretest {

/// One chosen subset, and what is known of the best possible.
struct Answer {
  Subset subset;
  std::int64_t bound = 0;
  bool optimal = false;
  double gap = 0;  ///< The best possible is within this share.
};

/// Prints the subset in fail-early order with its scores, as JSON or for people.
void print_answer(const Problem& problem, const Answer& answer, bool json);

}  // namespace paretest
