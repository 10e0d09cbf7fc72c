#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace paretest {

/// Unites lists of small numbers through a bit set, which is far quicker than sorting them.
class SortedUnion {
 public:
  /// Every number will be below `limit`.
  explicit SortedUnion(std::size_t limit) : words_((limit + 63) / 64) {}

  /// The numbers in the `chosen` ones of `lists`, ascending and without repeats.
  std::vector<std::uint32_t> of(std::span<const std::vector<std::uint32_t>> lists,
                                std::span<const std::uint32_t> chosen) {
    for (const std::uint32_t list : chosen) {
      for (const std::uint32_t number : lists[list]) words_[number / 64] |= 1ULL << number % 64;
    }
    numbers_.clear();
    for (std::uint32_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t& bits = words_[word]; bits != 0; bits &= bits - 1) {
        numbers_.push_back(64 * word + std::countr_zero(bits));
      }
    }
    return numbers_;
  }

 private:
  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace paretest
