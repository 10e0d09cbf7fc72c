#include "recording/repeatability.h"

#include <algorithm>

#include "recording/symbols.h"

namespace paretest {

bool Repeatability::holds_for(const Recording& recording) {
  return std::ranges::all_of(recording.parts,
                             [&](const Part& part) { return holds_for(part.footprint); });
}

bool Repeatability::holds_for(const SharedFootprint& footprint) {
  const auto [entry, added] = footprints_.try_emplace(footprint);
  if (added) {
    entry->second = footprint->unknown.empty() &&
                    std::ranges::all_of(footprint->blocks, [&](const BlockWord& blocks) {
                      return holds_for(blocks.function);
                    });
  }
  return entry->second;
}

bool Repeatability::holds_for(FunctionId id) {
  if (id >= functions_.size()) functions_.resize(catalog_.size());
  std::optional<bool>& holds = functions_[id];
  if (holds) return *holds;
  // GoogleTest's own use of the clock and the environment steers no test.
  const std::optional<FunctionIndex> function = program_.find_key(catalog_[id].key);
  holds = !function || belongs_to_googletest(catalog_[id].symbol) ||
          std::ranges::all_of(program_.external_callees(*function), [&](std::string_view symbol) {
            const auto [entry, added] = externals_.try_emplace(symbol);
            if (added) entry->second = is_repeatable(symbol);
            return entry->second;
          });
  return *holds;
}

}  // namespace paretest
