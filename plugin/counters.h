// Keeps the counters where nothing can lose them, and drains them into the log.
//
// Start-up counts in each module's own private memory, which is the cheapest. Before the first
// suite, thread or fork, that memory is drained and replaced by a shared mapping of one sparse
// file. From then on forked children count in the same pages, a re-executed death test maps them
// too, an unloaded library leaves its counts behind, and so does a process that is killed.
//
// Asking each child to report its counts was rejected: _exit and SIGKILL give it no chance.

#pragma once

#include <sys/statfs.h>
#include <sys/sysinfo.h>

#include "elf_module.h"
#include "spool_writer.h"

namespace paretest {
namespace recorder {
namespace {

using counter_layout::page_bytes;
using spool_format::CounterRegion;

enum class Storage : uint8_t {
  own_memory,
  file,
  shared_memory,  ///< The disk refused the file. Forks still share it, but it dies with them.
};

struct Counters {
  Storage storage;
  uint32_t sharing_begun;
  uint64_t last_drain_us;
  uint64_t unreserved_since_us;  ///< 0 once disk space is being taken.
  /// Where this process reaches each region. A library that may be unloaded gets a second mapping.
  char* views[spool_format::max_modules];
} counters;

/// Leaves room for libraries that are loaded later, whose sizes are not known in time.
constexpr uint64_t min_stride = uint64_t{1} << 20;
/// Within this time the kernel will not have evicted a page that was just written.
constexpr uint64_t eviction_horizon_us = 50000;
/// Start-up counts of this size or more are stored once for all processes that have the same.
constexpr size_t min_set_bytes = 1024;
constexpr uint64_t spare_disk_bytes = uint64_t{256} << 20;
/// Giving reserved space back can stall an exit for 10 to 20 ms a lane, on a disk that discards
/// freed blocks. So a young process does without, while the disk has ample room.
constexpr uint64_t ample_disk_bytes = uint64_t{4} << 30;
constexpr uint64_t unreserved_us_per_lane = 1000000;

inline uint32_t region_count() {
  const uint32_t count = load(header->region_count);
  return count < spool_format::max_modules ? count : spool_format::max_modules;
}

inline bool is_published(const CounterRegion& region) {
  return __atomic_load_n(&region.module_key, __ATOMIC_SEQ_CST) != 0;
}

/// The pad's last page stays private, for attached_mark.
inline uint32_t lane_count() {
  const uint64_t fitting = (counter_layout::pad_bytes - page_bytes) / header->stride + 1;
  return fitting < spool_format::max_lanes ? static_cast<uint32_t>(fitting)
                                           : spool_format::max_lanes;
}

inline uint64_t span_of(const CounterRegion& region) {
  return (region.lane_count - 1) * header->stride + region.lane_bytes;
}

inline bool uses_lane(const CounterRegion& region, uint32_t lane) {
  return lane < region.lane_count && (load(header->used_lanes) >> lane & 1) != 0;
}

/// Gives a module its place in the counter file. Null if the table is full.
inline CounterRegion* add_region(uint64_t module_key, uint64_t lane_bytes) {
  const uint32_t index = __atomic_fetch_add(&header->region_count, 1, __ATOMIC_SEQ_CST);
  if (index >= spool_format::max_modules) return nullptr;
  CounterRegion& region = header->regions[index];
  region.lane_bytes = lane_bytes;
  region.lane_count = lane_bytes <= header->stride ? lane_count() : 1;
  region.offset = __atomic_fetch_add(&header->file_bytes, span_of(region), __ATOMIC_SEQ_CST);
  __atomic_store_n(&region.module_key, module_key, __ATOMIC_SEQ_CST);
  return &region;
}

/// Takes the disk space now, since a write to a mapped hole on a full disk would raise SIGBUS.
inline bool allocate(const File& file, uint64_t offset, uint64_t bytes) {
  return offset + bytes <= file_size_limit() &&
         call_kernel(SYS_fallocate, file.descriptor(), 0, static_cast<long>(offset),
                     static_cast<long>(bytes)) == 0;
}

inline bool allocate_lane(const File& file, const CounterRegion& region, uint32_t lane) {
  return counters.unreserved_since_us != 0 ||
         allocate(file, region.offset + lane * header->stride, region.lane_bytes);
}

inline bool allocate_used_lanes(const File& file, const CounterRegion& region) {
  for (uint32_t lane = 0; lane < region.lane_count; ++lane) {
    if (uses_lane(region, lane) && !allocate_lane(file, region, lane)) return false;
  }
  return true;
}

/// Maps part of the counter file at `at`, or anywhere if that is null.
inline char* map_part(const File& file, char* at, uint64_t offset, uint64_t bytes) {
  char* mapped = map_memory(at, bytes, MAP_SHARED | (at != nullptr ? MAP_FIXED : 0),
                            file.descriptor(), static_cast<long>(offset));
  // Reading ahead would fill memory with pages of zeros, which every drain would then scan.
  if (mapped != nullptr) {
    call_kernel(SYS_madvise, address_of(mapped), static_cast<long>(bytes), MADV_RANDOM);
  }
  return mapped;
}

/// Which pages of a lane may hold counts: only those are read.
struct Scan {
  bool may_be_evicted;  ///< If not, the pages that are in memory are all there is.
  const File* file;     ///< The file behind the lane, which knows what it has stored; or null.
  bool shares_sets;
};

/// Sets bit 0 of `marks[p]` for each page p of `memory` that is in memory, or for all.
inline void mark_resident_pages(Range memory, bool mark_all, char* marks) {
  if (!mark_all && call_kernel(SYS_mincore, static_cast<long>(memory.begin),
                               static_cast<long>(memory.size()), address_of(marks)) == 0) {
    return;
  }
  for (size_t page = 0; page < memory.size() / page_bytes; ++page, keep_loop()) marks[page] = 1;
}

/// Marks the pages of `part` that are not holes. A page that was evicted was stored first.
inline void mark_stored_pages(const File& file, Range part, char* marks) {
  for (uint64_t next = part.begin; next < part.end;) {
    const long data = file.seek(static_cast<long>(next), SEEK_DATA);
    if (data == -ENXIO) return;
    const long hole = data < 0 ? -1 : file.seek(data, SEEK_HOLE);
    if (hole > data) next = page_floor(static_cast<uint64_t>(data));
    const uint64_t end = hole > data ? static_cast<uint64_t>(hole) : part.end;
    for (; next < end && next < part.end; next += page_bytes, keep_loop()) {
      marks[(next - part.begin) / page_bytes] = 1;
    }
  }
}

/// Packs and clears the counters of one lane, which start at `memory`.
inline spool_format::PackState pack_lane(Buffer& out, const CounterRegion& region, uint32_t lane,
                                         char* memory, const Scan& scan) {
  constexpr uint64_t batch_bytes = 1024 * page_bytes;
  char marks[batch_bytes / page_bytes];
  spool_format::PackState state = {0, region.module_key};
  for (uint64_t done = 0; done < region.lane_bytes; done += batch_bytes) {
    const uint64_t left = region.lane_bytes - done;
    const uint64_t bytes = left < batch_bytes ? left : batch_bytes;
    const uintptr_t first = reinterpret_cast<uintptr_t>(memory) + done;
    mark_resident_pages({first, first + bytes}, scan.may_be_evicted && scan.file == nullptr, marks);
    if (scan.may_be_evicted && scan.file != nullptr) {
      const uint64_t offset = region.offset + lane * header->stride + done;
      mark_stored_pages(*scan.file, {offset, offset + bytes}, marks);
    }
    for (uint64_t page = 0; page < bytes / page_bytes; ++page) {
      if ((marks[page] & 1) == 0) continue;
      char* room = out.reserve(spool_format::max_packed_page_bytes);
      if (room == nullptr) return state;
      const char* end =
          spool_format::drain_page(reinterpret_cast<uint64_t*>(first + page * page_bytes),
                                   done / page_bytes + page, state, room);
      out.resize(out.size() + static_cast<size_t>(end - room));
    }
  }
  return state;
}

inline void drain_region(Buffer& out, const CounterRegion& region, char* view, const Scan& scan) {
  for (uint32_t lane = 0; lane < region.lane_count; ++lane) {
    if (!uses_lane(region, lane)) continue;
    // The start-up borrows the lane of the statics: see begin_startup.
    const bool in_static =
        lane == spool_format::statics_lane && counters.storage != Storage::own_memory;
    uint64_t set_name = 0;
    {
      RecordScope record(out, Record::counts);
      out.word(region.module_key);
      out.number(in_static ? 1 : 0);
      const size_t start = out.size();
      const uint64_t name =
          pack_lane(out, region, lane, view + lane * header->stride, scan).index_hash;
      const size_t size = out.size() - start;
      if (scan.shares_sets && size >= min_set_bytes && name != 0 &&
          publish_set(name, out.data() + start, size)) {
        set_name = name;
      }
      if (size == 0 || set_name != 0) record.cancel();
    }
    if (set_name == 0) continue;
    const RecordScope record(out, Record::counts_set);
    out.word(region.module_key);
    out.number(in_static ? 1 : 0);
    out.word(set_name);
  }
}

inline void drain_regions(Buffer& out, const Scan& scan) {
  for (uint32_t i = 0; i < region_count(); ++i) {
    const CounterRegion& region = header->regions[i];
    if (!is_published(region)) continue;
    if (counters.views[i] == nullptr) {
      const File file(paths.counter_file.data(), O_RDWR);
      counters.views[i] = map_part(file, nullptr, region.offset, span_of(region));
    }
    if (counters.views[i] == nullptr) {
      note_lost_data();
    } else {
      drain_region(out, region, counters.views[i], scan);
    }
  }
}

inline bool has_swap() {
  struct sysinfo machine;
  return call_kernel(SYS_sysinfo, address_of(&machine)) != 0 || machine.totalswap != 0;
}

inline uint64_t free_disk_bytes(const File& file) {
  struct statfs disk;
  if (call_kernel(SYS_fstatfs, file.descriptor(), address_of(&disk)) != 0) return 0;
  return disk.f_bavail * static_cast<uint64_t>(disk.f_bsize);
}

inline void reserve_if_due(uint64_t age_us) {
  if (age_us < unreserved_us_per_lane) return;
  const File file(paths.counter_file.data(), O_RDWR);
  uint64_t due_us = 0;
  for (uint32_t lane = 0; lane < spool_format::max_lanes; ++lane) {
    due_us += (load(header->used_lanes) >> lane & 1) * unreserved_us_per_lane;
  }
  if (age_us < due_us && free_disk_bytes(file) >= ample_disk_bytes) return;
  counters.unreserved_since_us = 0;
  for (uint32_t i = 0; i < region_count(); ++i) allocate_used_lanes(file, header->regions[i]);
}

/// Adds records for all that was counted since the last drain. One thread at a time.
inline void drain_counters(Buffer& out, bool is_outside_suites) {
  const uint64_t now_us = clock_us(CLOCK_MONOTONIC);
  const bool may_be_evicted = now_us - counters.last_drain_us > eviction_horizon_us;
  counters.last_drain_us = now_us;
  if (counters.unreserved_since_us != 0) reserve_if_due(now_us - counters.unreserved_since_us);
  if (may_be_evicted && counters.storage == Storage::file) {
    const File file(paths.counter_file.data(), O_RDONLY);
    drain_regions(out, {true, file.is_open() ? &file : nullptr, is_outside_suites});
  } else {
    drain_regions(out, {may_be_evicted && has_swap(), nullptr, is_outside_suites});
  }
}

inline void move_header_to(char* memory) {
  copy_bytes(memory, reinterpret_cast<const char*>(header),
             offsetof(CounterHeader, regions) + region_count() * sizeof(CounterRegion));
  header = static_cast<CounterHeader*>(static_cast<void*>(memory));
}

inline bool move_to_file() {
  const File file(paths.counter_file.data(), O_RDWR | O_CREAT | O_EXCL);
  const uint64_t free_bytes = free_disk_bytes(file);
  const bool is_ample = free_bytes >= ample_disk_bytes;
  if (is_ample) counters.unreserved_since_us = counters.last_drain_us;
  // Each process that crashes leaves its file until the run ends. Thousands of them must not fill
  // the disk for the tests that come after.
  if (free_bytes < spare_disk_bytes ||
      (!is_ample && !allocate(file, 0, spool_format::counter_header_bytes)) ||
      header->file_bytes > file_size_limit() ||
      call_kernel(SYS_ftruncate, file.descriptor(), static_cast<long>(header->file_bytes)) != 0) {
    return false;
  }
  for (uint32_t i = 0; i < region_count(); ++i) {
    const CounterRegion& region = header->regions[i];
    if (!allocate_used_lanes(file, region) ||
        map_part(file, counters.views[i], region.offset, span_of(region)) == nullptr) {
      return false;
    }
  }
  char* memory = map_part(file, nullptr, 0, spool_format::counter_header_bytes);
  if (memory != nullptr) move_header_to(memory);
  return memory != nullptr;
}

inline void move_to_shared_memory() {
  const int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE;
  char* memory = map_memory(nullptr, spool_format::counter_header_bytes, flags);
  if (memory == nullptr) return note_lost_data();
  move_header_to(memory);
  for (uint32_t i = 0; i < region_count(); ++i) {
    if (map_memory(counters.views[i], span_of(header->regions[i]), flags | MAP_FIXED) == nullptr) {
      note_lost_data();
    }
  }
}

/// The first call drains the start-up counts into `out` and moves the counters to shared pages.
/// Returns whether this was that call.
inline bool share_counters(Buffer& out) {
  if (region_count() == 0 || __atomic_exchange_n(&counters.sharing_begun, 1, __ATOMIC_SEQ_CST)) {
    return false;
  }
  drain_counters(out, true);
  if (move_to_file()) {
    counters.storage = Storage::file;
  } else {
    remove_file(paths.counter_file.data());
    move_to_shared_memory();
    counters.storage = Storage::shared_memory;
  }
  return true;
}

/// Makes a lane safe to count in. Several threads and processes may do so at once.
inline bool open_lane(uint32_t lane) {
  __atomic_fetch_or(&header->used_lanes, 1U << lane, __ATOMIC_SEQ_CST);
  if (counters.storage != Storage::file) return true;
  const File file(paths.counter_file.data(), O_RDWR);
  for (uint32_t i = 0; i < region_count(); ++i) {
    const CounterRegion& region = header->regions[i];
    if (is_published(region) && uses_lane(region, lane) && !allocate_lane(file, region, lane)) {
      return false;
    }
  }
  return true;
}

/// Whether attach_counters has seen the module. A library can be unloaded and come back at the same
/// address, but this last word of its pad then comes back as 0.
inline uint64_t& attached_mark(Range lane) {
  return reinterpret_cast<uint64_t*>(lane.end + counter_layout::pad_bytes)[-1];
}

/// Moves the counters of a module that came after the others into the file. What it has counted so
/// far goes to `out`.
inline void attach_counters(Buffer& out, uint64_t module_key, Range lane) {
  attached_mark(lane) = 1;
  if (counters.storage != Storage::file) return note_lost_data();

  const CounterRegion* region = nullptr;
  for (uint32_t i = 0; i < region_count() && region == nullptr; ++i) {
    const CounterRegion& known = header->regions[i];
    if (is_published(known) && known.module_key == module_key && known.lane_bytes == lane.size()) {
      region = &known;
    }
  }
  if (region == nullptr) region = add_region(module_key, lane.size());
  if (region == nullptr) return note_lost_data();

  char* memory = reinterpret_cast<char*>(lane.begin);
  drain_region(out, *region, memory, {false, nullptr, false});
  const File file(paths.counter_file.data(), O_RDWR);
  // Allocating the last page extends the file, and unlike ftruncate can never shorten it.
  if (!allocate(file, region->offset + span_of(*region) - page_bytes, page_bytes) ||
      !allocate_used_lanes(file, *region) ||
      map_part(file, memory, region->offset, span_of(*region)) == nullptr) {
    note_lost_data();
  }
}

/// In the child of a death test that executed the program afresh: takes up the parent's file.
inline bool join_counter_file() {
  const File file(paths.counter_file.data(), O_RDWR);
  if (file.seek(0, SEEK_END) < static_cast<long>(spool_format::counter_header_bytes)) return false;
  void* memory = map_part(file, nullptr, 0, spool_format::counter_header_bytes);
  CounterHeader* parents = static_cast<CounterHeader*>(memory);
  if (parents == nullptr || parents->magic != spool_format::counter_file_magic) return false;
  // Without this, the death test belongs to some other program that the parent started.
  uint32_t awaited = load(parents->awaited_guests);
  do {
    if (awaited == 0) return false;
  } while (!__atomic_compare_exchange_n(&parents->awaited_guests, &awaited, awaited - 1, false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  header = parents;
  counters.storage = Storage::file;
  counters.sharing_begun = 1;
  return true;
}

}  // namespace
}  // namespace recorder
}  // namespace paretest
