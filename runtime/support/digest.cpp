#include "support/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace paretest {

Digest digest_of(std::string_view bytes, Digest seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Digest combine(Digest seed, Digest value) {
  return XXH3_64bits_withSeed(&value, sizeof value, seed);
}

}  // namespace paretest
