#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "support/digest.h"

namespace paretest {

/// Maps digests to indexes. Digests need no further hashing and nothing is ever erased, so one flat
/// array does, with no allocation per entry.
class DigestMap {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  explicit DigestMap(std::size_t expected_size = 0) {
    std::size_t capacity = 16;
    while (capacity < 2 * expected_size) capacity *= 2;
    slots_.resize(capacity);
  }

  /// The index of `key`, or `absent`.
  [[nodiscard]] std::uint32_t find(Digest key) const { return slots_[position_of(key)].index; }

  /// The index of `key`, which becomes `index` if the key is new.
  std::uint32_t emplace(Digest key, std::uint32_t index) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slots_[position_of(key)];
    if (slot.index == absent) {
      slot = {key, index};
      ++size_;
    }
    return slot.index;
  }

 private:
  struct Slot {
    Digest key = 0;
    std::uint32_t index = absent;
  };

  [[nodiscard]] std::size_t position_of(Digest key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = key & mask;
    while (slots_[at].index != absent && slots_[at].key != key) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    for (const Slot& slot : old) {
      if (slot.index != absent) slots_[position_of(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace paretest
