#include "support/heap.h"

#include <malloc.h>

namespace paretest {

void keep_freed_memory() {
  constexpr int megabyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * megabyte);
  mallopt(M_TRIM_THRESHOLD, 1024 * megabyte);
  mallopt(M_TOP_PAD, 16 * megabyte);
}

}  // namespace paretest
