// Walks two versions of a function in step from their entries, as Rothermel and Harrold do in "A
// safe, efficient regression test selection technique" (1997). Equal blocks leave by corresponding
// edges, so each edge must lead to equal blocks again.
//
//     if (x < 0) { log(x); x = 0; }        if (x < 0) { log(x); x = 1; }
//     return x;                            return x;
//
// Here the walk pairs the condition, the call and, by way of the condition, the return. The block
// that sets x finds no partner, so only the tests that pass a negative number are affected.
//
// Where an edge goes astray but its target has a partner by another way, one of its ends stands for
// it, since recordings hold blocks and not edges. Comparing sets of block digests would be simpler,
// but misses a jump that has a new target.

#include "recording/block_match.h"

#include "instrument/table.h"

namespace paretest {
namespace {

using instrument::FlowEdge;
using instrument::FlowRecord;

std::string present_flow(const FunctionVersion& recorded, const Program& program) {
  const std::optional<FunctionIndex> function = program.find_key(recorded.key);
  return function && !recorded.flow.empty() ? program.flow(*function) : std::string();
}

bool are_alike(const FlowRecord& one, const FlowRecord& other) {
  return one.content == other.content && one.edges.size() == other.edges.size();
}

}  // namespace

BlockMatch::BlockMatch(const FunctionVersion& recorded, const Program& program)
    : BlockMatch(recorded.flow, present_flow(recorded, program)) {}

BlockMatch::BlockMatch(std::string_view before, std::string_view now) {
  if (before.empty() || now.empty()) return;
  const std::vector<FlowRecord> old_blocks = instrument::read_flow(before);
  const std::vector<FlowRecord> new_blocks = instrument::read_flow(now);
  places_.resize(old_blocks.size());
  if (!are_alike(old_blocks[0], new_blocks[0])) return;

  places_[0] = 0;
  std::vector<std::uint32_t> paired = {0};
  std::vector<std::pair<std::uint32_t, FlowEdge>> strays;
  for (std::size_t next = 0; next < paired.size(); ++next) {
    const std::uint32_t block = paired[next];
    const FlowRecord& partner = new_blocks[*places_[block]];
    for (std::size_t slot = 0; slot < partner.edges.size(); ++slot) {
      const FlowEdge edge = old_blocks[block].edges[slot];
      const std::uint32_t target = partner.edges[slot].target;
      if (!places_[edge.target] && are_alike(old_blocks[edge.target], new_blocks[target])) {
        places_[edge.target] = target;
        paired.push_back(edge.target);
      }
      if (places_[edge.target] != target) strays.emplace_back(block, edge);
    }
  }

  unchanged_.resize((old_blocks.size() + 63) / 64);
  for (const std::uint32_t block : paired) unchanged_[block / 64] |= std::uint64_t{1} << block % 64;
  for (const auto& [source, edge] : strays) {
    const std::uint32_t block = edge.is_certain && places_[edge.target] ? source : edge.target;
    unchanged_[block / 64] &= ~(std::uint64_t{1} << block % 64);
  }
}

}  // namespace paretest
