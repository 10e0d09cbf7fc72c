#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

/// Compiles a hot function both for any x86-64 and for AVX2, and picks one when the program loads.
/// That takes g++ and glibc, and ThreadSanitizer cannot run the code that picks.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define PARETEST_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define PARETEST_VECTORISED
#endif

namespace paretest {

/// A set of indexes, 64 to a word.
using Bits = std::vector<std::uint64_t>;

[[nodiscard]] constexpr std::size_t words_for(std::size_t bit_count) {
  return (bit_count + 63) / 64;
}

/// The set of the indexes below `count`.
[[nodiscard]] inline Bits all_bits(std::size_t count) {
  Bits bits(words_for(count), ~std::uint64_t{0});
  if (count != 0) bits.back() >>= 64 * bits.size() - count;
  return bits;
}

[[nodiscard]] inline bool has_bit(std::span<const std::uint64_t> bits, std::size_t index) {
  return (bits[index / 64] >> (index % 64) & 1) != 0;
}

inline void flip_bit(std::span<std::uint64_t> bits, std::size_t index) {
  bits[index / 64] ^= std::uint64_t{1} << (index % 64);
}

/// Calls `visit(index)` for each bit of `word`, which is a set's word number `position`.
template <typename Visit>
void for_each_bit(std::uint64_t word, std::size_t position, Visit&& visit) {
  for (; word != 0; word &= word - 1) {
    visit(static_cast<std::uint32_t>(position * 64 + std::countr_zero(word)));
  }
}

template <typename Visit>
void for_each_bit(std::span<const std::uint64_t> bits, Visit&& visit) {
  for (std::size_t position = 0; position < bits.size(); ++position) {
    for_each_bit(bits[position], position, visit);
  }
}

[[nodiscard]] inline std::size_t count_bits(std::span<const std::uint64_t> bits) {
  std::size_t count = 0;
  for (const std::uint64_t word : bits) count += std::popcount(word);
  return count;
}

[[nodiscard]] inline std::vector<std::uint32_t> indexes_of(std::span<const std::uint64_t> bits) {
  std::vector<std::uint32_t> indexes;
  indexes.reserve(count_bits(bits));
  for_each_bit(bits, [&](std::uint32_t index) { indexes.push_back(index); });
  return indexes;
}

}  // namespace paretest
