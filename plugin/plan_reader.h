// Reads the plan that says which cases of this process to leave out, and how to order the rest.
// A plan that is missing or damaged drops nothing.

#pragma once

#include "spool_writer.h"

namespace paretest {
namespace recorder {
namespace {

using spool_format::PlanEntry;

struct Plan {
  const PlanEntry* entries;
  size_t count;
} plan;

inline void load_plan(uint64_t launch_tag) {
  Scratch path;
  add_numbered_path(path, launch_tag, spool_format::plan_suffix);
  const File file(path.c_str(), O_RDONLY);
  const long file_bytes = file.is_open() ? file.seek(0, SEEK_END) : 0;
  if (file_bytes <= 8) return;
  const size_t size = static_cast<size_t>(file_bytes);
  const char* bytes = map_memory(nullptr, size, MAP_PRIVATE, file.descriptor());
  if (bytes == nullptr) return;
  const uint64_t* words = static_cast<const uint64_t*>(static_cast<const void*>(bytes));
  if (words[0] != spool_format::hash_bytes(bytes + 8, size - 8)) return;
  plan.entries = reinterpret_cast<const PlanEntry*>(words + 1);
  plan.count = (size - 8) / sizeof(PlanEntry);
}

inline void add_case_name(Buffer& out, const char* suite, const char* name) {
  out.add(suite);
  out.add(".");
  out.add(name);
}

inline uint64_t rank_in_plan(const char* suite, const char* name) {
  Scratch full_name;
  add_case_name(full_name, suite, name);
  if (full_name.failed()) return 0;
  const uint64_t hash = full_name.hash();
  size_t low = 0;
  for (size_t high = plan.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (plan.entries[middle].name_hash < hash) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < plan.count && plan.entries[low].name_hash == hash ? plan.entries[low].rank : 0;
}

/// Shell sort, since qsort calls the program's malloc and std::sort may be instrumented.
inline void sort_keys(uint64_t* keys, size_t count) {
  for (size_t gap = count; gap > 1;) {
    gap = gap < 5 ? 1 : (gap * 5 - 1) / 11;
    for (size_t i = gap; i < count; ++i) {
      const uint64_t key = keys[i];
      size_t at = i;
      for (; at >= gap && keys[at - gap] > key; at -= gap) keys[at] = keys[at - gap];
      keys[at] = key;
    }
  }
}

}  // namespace
}  // namespace recorder
}  // namespace paretest
