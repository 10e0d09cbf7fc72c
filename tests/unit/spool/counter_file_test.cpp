#include "spool/counter_file.h"

#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <random>

#include "spool/run_folder.h"

namespace paretest {
namespace {

using Counts = std::map<std::uint64_t, std::uint64_t>;
constexpr std::uint64_t lane_bytes = 3 * 4096;

class CounterFile : public testing::Test {
 protected:
  CounterFile() {
    header.magic = spool_format::counter_file_magic;
    header.stride = lane_bytes;
    header.region_count = 1;
    header.used_lanes = 0b011;
    header.regions[0] = {Log::module_key, spool_format::counter_header_bytes, lane_bytes, 3};
  }

  std::optional<std::vector<LeftCounts>> read() {
    std::string bytes(spool_format::counter_header_bytes, '\0');
    std::memcpy(bytes.data(), &header, sizeof header);
    bytes.append(reinterpret_cast<const char*>(counters.data()), counters.size() * 8);
    folder.write("1.counters", bytes);
    return read_counter_file(folder.path() / "1.counters");
  }

  RunFolder folder;
  spool_format::CounterHeader header{};
  std::vector<std::uint64_t> counters = std::vector<std::uint64_t>(3 * lane_bytes / 8);
};

Counts unpack(std::string_view packed) {
  Counts counts;
  std::uint64_t index = 0;
  for (ByteReader pairs(packed); !pairs.done();) {
    index += pairs.number();
    counts[index] = pairs.number();
  }
  return counts;
}

TEST_F(CounterFile, GivesBackTheCountsOfEachUsedLane) {
  std::mt19937_64 random(1);
  for (const int density : {1, 30, 1000, 20000}) {
    std::ranges::fill(counters, 0);
    std::vector<Counts> lanes(3);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      for (int i = 0; i < density; ++i) {
        const std::uint64_t index = random() % (lane_bytes / 8);
        const std::uint64_t bits = random();
        counters[lane * lane_bytes / 8 + index] = lanes[lane][index] = bits >> random() % 64 | 1;
      }
    }
    const std::vector<LeftCounts> left = read().value();
    ASSERT_EQ(left.size(), 2U);
    EXPECT_FALSE(left[0].in_static);
    EXPECT_EQ(unpack(left[0].packed), lanes[0]);
    EXPECT_TRUE(left[1].in_static);
    EXPECT_EQ(unpack(left[1].packed), lanes[1]);
  }
}

TEST_F(CounterFile, IsRefusedIfDataWasLost) {
  header.lost_data = 1;
  EXPECT_FALSE(read());
}

TEST_F(CounterFile, IsRefusedIfCutShort) {
  counters.resize(lane_bytes / 8 + 1);
  EXPECT_FALSE(read());
}

TEST_F(CounterFile, IsRefusedIfLanesOverlap) {
  header.stride = 0;
  EXPECT_FALSE(read());
}

}  // namespace
}  // namespace paretest
