#include "recording/footprints.h"

#include <algorithm>
#include <tuple>

#include "support/sort_unique.h"

namespace paretest {
namespace {

constexpr auto precedes = [](const BlockWord& one, const BlockWord& other) {
  return std::tie(one.function, one.word) < std::tie(other.function, other.word);
};

void normalise_blocks(std::vector<BlockWord>& blocks) {
  const auto out_of_order = [](const auto& one, const auto& next) { return !precedes(one, next); };
  if (std::adjacent_find(blocks.begin(), blocks.end(), out_of_order) == blocks.end()) return;
  // They come in sorted runs, which a merge sort handles best.
  std::ranges::stable_sort(blocks, precedes);
  std::size_t last = 0;
  for (const BlockWord& word : blocks) {
    if (precedes(blocks[last], word)) blocks[++last] = word;
    blocks[last].bits |= word.bits;
  }
  blocks.resize(last + 1);
}

}  // namespace

void append(Footprint& footprint, const Footprint& more) {
  footprint.blocks.append_range(more.blocks);
  footprint.inputs.append_range(more.inputs);
  mark_unknown(footprint, more.unknown);
  footprint.may_vary |= more.may_vary;
}

void normalise(Footprint& footprint) {
  normalise_blocks(footprint.blocks);
  sort_unique(footprint.inputs);
}

SharedFootprint FootprintPool::share(Footprint footprint) {
  normalise(footprint);
  Digest digest = digest_of({reinterpret_cast<const char*>(footprint.blocks.data()),
                             footprint.blocks.size() * sizeof(BlockWord)},
                            digest_of(footprint.unknown));
  for (const Input& input : footprint.inputs) digest = digest_of(input.path, digest);
  for (auto [entry, end] = footprints_.equal_range(digest); entry != end; ++entry) {
    if (*entry->second == footprint) return entry->second;
  }
  return footprints_.emplace(digest, std::make_shared<Footprint>(std::move(footprint)))->second;
}

}  // namespace paretest
