// The files through which test processes and the paretest program talk. Both sides include this
// header, so it is C++11 and calls nothing. docs/recording.md describes the formats in full.
//
// Its functions are static, so that the linker can never swap in an instrumented copy.

#pragma once

#include <stddef.h>
#include <stdint.h>

namespace paretest {
namespace spool_format {

constexpr uint64_t version = 1;

constexpr char log_suffix[] = ".trace";
constexpr char counter_file_suffix[] = ".counters";
constexpr char set_suffix[] = ".set";
constexpr char plan_suffix[] = ".plan";

/// Precedes each record of a log. The record is its kind and then its fields, encoded as in
/// support/bytes.h.
struct Frame {
  uint32_t size;
  uint32_t checksum;  ///< The low half of the record's hash.
};

/// A stretch is the time between two boundaries. What a log reports belongs to the stretch that the
/// last boundary opened.
enum class Record : uint8_t {
  process = 1,  ///< version, launch tag (word), start in microseconds since 1970
  module,       ///< key (word), instrumented, modification time in nanoseconds, path
  counts,       ///< module key (word), in a static, then packed counts to the end
  counts_set,   ///< module key (word), in a static, name (word) of the set file that holds them
  path,         ///< PathUse, in a static, then the path to the end
  command,      ///< in a static, then texts to the end: working folder, program, arguments
  unknown,      ///< Scope, reason
  statics,      ///< whether function-local statics are counted apart
  message,      ///< is a failure, text, file, line
  // Boundaries. Each begins with the wall, CPU and queued microseconds since the process started.
  program_start,  ///< then texts to the end: the inventory
  suite_start,    ///< then its name to the end
  case_start,     ///< then its name to the end
  case_end,       ///< Verdict
  suite_end,
  program_end,
  exit,
};

constexpr char lost_data_reason[] = "part of its recording could not be stored";

enum class PathUse : uint8_t { read, list, probe, miss, write };
enum class Scope : uint8_t { stretch, process };
enum class Verdict : uint8_t { passed, failed, skipped };

constexpr uint32_t main_lane = 0;
constexpr uint32_t statics_lane = 1;
constexpr uint32_t max_lanes = 32;
constexpr uint32_t max_modules = 500;

/// Where a module's counters are in the counter file: lane k starts at offset + k * stride.
struct CounterRegion {
  uint64_t module_key;  ///< Stored last; 0 while the entry is being filled.
  uint64_t offset;
  uint64_t lane_bytes;
  uint64_t lane_count;
};

constexpr uint64_t counter_file_magic = 0x31746e6365726170;  // "parecnt1"
constexpr uint64_t counter_header_bytes = 16384;

/// The start of a counter file. A process and its children update it with atomic operations.
struct CounterHeader {
  uint64_t magic;
  uint64_t stride;
  uint64_t file_bytes;
  uint32_t region_count;    ///< May exceed max_modules.
  uint32_t used_lanes;      ///< Bit k is set once lane k may hold counts.
  uint32_t runner_pid;      ///< The process that runs the cases and drains the counters.
  uint32_t stretch;         ///< Counts boundaries.
  uint32_t lost_data;       ///< Set for good once something could not be stored.
  uint32_t awaited_guests;  ///< Death tests that were executed and have not joined the file.
  CounterRegion regions[max_modules];
};
static_assert(sizeof(CounterHeader) <= counter_header_bytes, "the header must fit its pages");

/// A plan file is a hash of the rest, then these, ascending by name hash.
struct PlanEntry {
  uint64_t name_hash;
  uint64_t rank;  ///< From 1, or dropped_rank. A case with no entry has rank 0.
};
constexpr uint64_t dropped_rank = 0xffffffff;

static inline uint64_t mix(uint64_t state, uint64_t value) {
  state = (state ^ value) * 0x9e3779b97f4a7c15;
  return state ^ (state >> 29);
}

/// Guards against accidents, not against adversaries.
static inline uint64_t hash_bytes(const char* bytes, size_t size) {
  uint64_t state = mix(0x243f6a8885a308d3, size);
  for (; size >= 8; bytes += 8, size -= 8) {
    uint64_t word = 0;
    __builtin_memcpy(&word, bytes, 8);
    state = mix(mix(state, word), 0);
  }
  uint64_t tail = 0;
  while (size > 0) tail = tail << 8 | static_cast<unsigned char>(bytes[--size]);
  return mix(mix(state, tail), 0);
}

constexpr size_t max_number_bytes = 10;

/// Writes an LEB128 number and returns its end.
static inline char* put_number(char* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

constexpr size_t page_counters = 512;
constexpr size_t max_packed_page_bytes = page_counters * 2 * max_number_bytes;

/// What packing one lane carries from page to page.
struct PackState {
  uint64_t last_index;
  uint64_t index_hash;  ///< Of which counters moved, whatever their counts.
};

/// Packs the counters of one page that are not 0 as pairs of index step and count, and clears them.
/// Returns the end of what it wrote. Pages must come in ascending order.
static inline char* drain_page(uint64_t* counters, uint64_t page, PackState& state, char* out) {
  typedef uint64_t Pair __attribute__((vector_size(16), aligned(8), may_alias));
  PackState now = state;
  for (size_t group = 0; group < page_counters; group += 16) {
    const Pair* pairs = reinterpret_cast<const Pair*>(counters + group);
    const Pair any = ((pairs[0] | pairs[1]) | (pairs[2] | pairs[3])) |
                     ((pairs[4] | pairs[5]) | (pairs[6] | pairs[7]));
    if ((any[0] | any[1]) == 0) continue;
    // A branch for each counter would be mispredicted half of the time.
    unsigned moved = 0;
    for (unsigned i = 0; i < 16; ++i) moved |= static_cast<unsigned>(counters[group + i] != 0) << i;
    for (; moved != 0; moved &= moved - 1) {
      // Other threads may still be counting, so clear only what is reported.
      const size_t i = group + static_cast<size_t>(__builtin_ctz(moved));
      const uint64_t count = __atomic_load_n(counters + i, __ATOMIC_RELAXED);
      __atomic_store_n(counters + i, 0, __ATOMIC_RELAXED);
      const uint64_t index = page * page_counters + i;
      out = put_number(put_number(out, index - now.last_index), count);
      now.last_index = index;
      now.index_hash = mix(now.index_hash, index + 1);
    }
  }
  state = now;
  return out;
}

}  // namespace spool_format
}  // namespace paretest
