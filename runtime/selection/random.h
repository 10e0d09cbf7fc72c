#pragma once

#include <cstdint>

namespace paretest {

/// SplitMix64. The standard library's distributions differ between vendors; these do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t word() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  /// From 0 to `count` - 1.
  std::uint32_t below(std::uint32_t count) { return ((word() >> 32) * count) >> 32; }

  /// At least 0 and less than 1.
  double share() { return static_cast<double>(word() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

}  // namespace paretest
