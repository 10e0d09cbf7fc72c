#include "recording/block_match.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "instrument/table.h"

namespace paretest {
namespace {

using instrument::FlowEdge;
using Blocks = std::vector<instrument::FlowRecord>;

std::string bytes_of(const Blocks& blocks) {
  ByteWriter out;
  for (const instrument::FlowRecord& block : blocks) write(out, block);
  return out.bytes();
}

std::vector<std::uint32_t> changed_blocks(const Blocks& before, const Blocks& now) {
  const BlockMatch match(bytes_of(before), bytes_of(now));
  std::vector<std::uint32_t> changed;
  for (std::uint32_t block = 0; block < before.size(); ++block) {
    if (match.has_change_among({0, block / 64, std::uint64_t{1} << block % 64})) {
      changed.push_back(block);
    }
  }
  return changed;
}

/// if (1) { 2 } else { 3 } 4
const Blocks diamond = {{1, {}, {{1}, {2}}}, {2, {}, {{3, true}}}, {3, {}, {{3, true}}}, {4}};

TEST(BlockMatch, AnEditToOneArmSparesTheOtherAndWhatFollows) {
  Blocks edited = diamond;
  edited[1].content = 9;
  EXPECT_EQ(changed_blocks(diamond, edited), std::vector{1U});
}

TEST(BlockMatch, CodeAddedAtTheEndOfAnArmCountsInThatArm) {
  Blocks edited = diamond;
  edited[2].edges = {{4, true}};
  edited.push_back({9, {}, {{3, true}}});
  EXPECT_EQ(changed_blocks(diamond, edited), std::vector{2U});
}

TEST(BlockMatch, SeesArmsThatTradePlaces) {
  Blocks edited = diamond;
  std::swap(edited[0].edges[0], edited[0].edges[1]);
  EXPECT_EQ(changed_blocks(diamond, edited), (std::vector{1U, 2U, 3U}));
}

TEST(BlockMatch, WithNoFlowOnEitherSideEverythingChanged) {
  EXPECT_EQ(changed_blocks(diamond, {}).size(), diamond.size());
  EXPECT_TRUE(BlockMatch("", bytes_of(diamond)).has_change_among({0, 0, 1}));
}

TEST(BlockMatch, RefusesAnEdgeThatLeadsNowhere) {
  EXPECT_THROW(BlockMatch(bytes_of({{1, {}, {{1}}}}), bytes_of(diamond)), MalformedBytes);
}

Blocks random_blocks(std::mt19937& random) {
  Blocks blocks(2 + random() % 90);
  for (instrument::FlowRecord& block : blocks) {
    block.content = random() % 3;
    block.edges.resize(1 + block.content);
    for (FlowEdge& edge : block.edges) {
      edge = {static_cast<std::uint32_t>(random() % blocks.size()), block.content == 0};
    }
  }
  return blocks;
}

Blocks moved_about(const Blocks& blocks, std::mt19937& random) {
  std::vector<std::uint32_t> places(blocks.size());
  std::ranges::iota(places, 0);
  std::shuffle(places.begin() + 1, places.end(), random);
  Blocks moved(blocks.size());
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    moved[places[block]] = blocks[block];
    for (FlowEdge& edge : moved[places[block]].edges) edge.target = places[edge.target];
  }
  return moved;
}

TEST(BlockMatch, EveryExecutionThatDiffersEntersAChangedBlock) {
  std::mt19937 random(1);
  int differing = 0;
  int spared = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Blocks before = random_blocks(random);
    Blocks now = moved_about(before, random);
    now[random() % now.size()].edges[0].target = random() % now.size();
    if (trial % 2 == 0) now[random() % now.size()].content += 3;
    const std::vector<std::uint32_t> changed = changed_blocks(before, now);

    for (int execution = 0; execution < 20; ++execution) {
      bool is_same = true;
      bool enters_change = false;
      for (std::uint32_t step = 0, old_block = 0, new_block = 0; step < 12 && is_same; ++step) {
        enters_change |= std::ranges::binary_search(changed, old_block);
        is_same = before[old_block].content == now[new_block].content;
        if (!is_same) break;
        const std::size_t way = random() % before[old_block].edges.size();
        old_block = before[old_block].edges[way].target;
        new_block = now[new_block].edges[way].target;
      }
      ASSERT_TRUE(is_same || enters_change) << trial;
      differing += is_same ? 0 : 1;
      spared += enters_change ? 0 : 1;
    }
  }
  EXPECT_GT(differing, 1000);
  EXPECT_GT(spared, 5000);
}

}  // namespace
}  // namespace paretest
