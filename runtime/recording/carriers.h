#pragma once

#include <string>
#include <vector>

#include "recording/code_index.h"
#include "recording/executed_calls.h"

namespace paretest {

/// What a test, or the set-up of a suite, did in a process that it shares.
struct SharedWork {
  std::vector<SharedFootprint> footprints;
  std::vector<std::string> files;  ///< Those that it touched among the files the process wrote.
};

/// For each piece of work, given in the order that they ran: the earlier work that could have
/// reached it through mutable globals and files.
[[nodiscard]] std::vector<std::vector<SharedFootprint>> inherited_work(
    const std::vector<SharedWork>& works, ExecutedCalls& calls, CodeIndex& index,
    FootprintPool& pool);

}  // namespace paretest
