#pragma once

#include <algorithm>
#include <vector>

namespace paretest {

/// Sorts `values`, and drops the repeats.
template <typename Value>
void sort_unique(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace paretest
