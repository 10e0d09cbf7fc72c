#pragma once

#include <algorithm>
#include <vector>

namespace paretest {

/// Sorts `values`, and drops the repeats.
template <typename Value>
void sort_unique(std::vector<Value>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace paretest
