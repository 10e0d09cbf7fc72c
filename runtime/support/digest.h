#pragma once

#include <cstdint>
#include <string_view>

namespace paretest {

/// A 64-bit content hash. Digests are stored in histories, so the functions below never change.
using Digest = std::uint64_t;

[[nodiscard]] Digest digest_of(std::string_view bytes, Digest seed = 0);

/// Folds `value` into `seed`. The order of folding matters.
[[nodiscard]] Digest combine(Digest seed, Digest value);

}  // namespace paretest
