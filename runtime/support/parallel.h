#pragma once

#include <cstddef>
#include <functional>

namespace paretest {

/// The processors that this process may use.
[[nodiscard]] int core_count();

/// Calls `job(index)` for each index below `count`, on all cores, and waits for them.
/// If a job throws, so does this.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace paretest
