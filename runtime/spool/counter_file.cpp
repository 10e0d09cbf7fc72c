#include "spool/counter_file.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>

#include "counter_layout.h"
#include "spool_format.h"

namespace paretest {
namespace {

using counter_layout::page_bytes;
using spool_format::CounterHeader;
using spool_format::CounterRegion;

bool read_at(std::ifstream& file, std::uint64_t offset, void* into, std::size_t size) {
  file.seekg(static_cast<std::streamoff>(offset));
  return file.read(static_cast<char*>(into), static_cast<std::streamsize>(size)).good();
}

std::optional<std::string> pack_lane(std::ifstream& file, std::uint64_t offset,
                                     std::uint64_t bytes) {
  std::array<std::uint64_t, spool_format::page_counters> counters;
  std::array<char, spool_format::max_packed_page_bytes> room;
  spool_format::PackState state{};
  std::string packed;
  for (std::uint64_t page = 0; page < bytes / page_bytes; ++page) {
    if (!read_at(file, offset + page * page_bytes, counters.data(), page_bytes)) return {};
    packed.append(room.data(), spool_format::drain_page(counters.data(), page, state, room.data()));
  }
  return packed;
}

}  // namespace

std::optional<std::vector<LeftCounts>> read_counter_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto header = std::make_unique<CounterHeader>();
  if (!read_at(file, 0, header.get(), sizeof(CounterHeader)) ||
      header->magic != spool_format::counter_file_magic || header->lost_data != 0 ||
      header->awaited_guests != 0 || header->region_count > spool_format::max_modules) {
    return {};
  }

  std::vector<LeftCounts> left;
  std::uint64_t previous_end = spool_format::counter_header_bytes;
  std::vector<CounterRegion> regions(header->regions, header->regions + header->region_count);
  std::erase_if(regions, [](const CounterRegion& region) { return region.module_key == 0; });
  std::ranges::sort(
      regions, [](const CounterRegion& a, const CounterRegion& b) { return a.offset < b.offset; });
  for (const CounterRegion& region : regions) {
    for (std::uint32_t lane = 0; lane < spool_format::max_lanes; ++lane) {
      if (lane >= region.lane_count || (header->used_lanes >> lane & 1) == 0) continue;
      // Lanes never overlap, so even a damaged header cannot make us read a byte twice.
      const std::uint64_t offset = region.offset + lane * header->stride;
      if (offset < previous_end) return {};
      std::optional<std::string> packed = pack_lane(file, offset, region.lane_bytes);
      if (!packed) return {};
      previous_end = offset + region.lane_bytes;
      if (packed->empty()) continue;
      left.push_back({region.module_key, lane == spool_format::statics_lane, std::move(*packed)});
    }
  }
  return left;
}

}  // namespace paretest
