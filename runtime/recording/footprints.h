#pragma once

#include <memory>
#include <unordered_map>

#include "recording/recording.h"

namespace paretest {

using SharedFootprint = std::shared_ptr<const Footprint>;

[[nodiscard]] inline bool is_empty(const Footprint& footprint) {
  return footprint.blocks.empty() && footprint.inputs.empty() && footprint.unknown.empty() &&
         !footprint.may_vary;
}

/// Keeps the first reason that a footprint was given.
inline void mark_unknown(Footprint& footprint, const std::string& reason) {
  if (footprint.unknown.empty()) footprint.unknown = reason;
}

/// Calls `visit` once with each function of a footprint.
template <typename Visit>
void for_each_function(const Footprint& footprint, Visit visit) {
  const BlockWord* previous = nullptr;
  for (const BlockWord& word : footprint.blocks) {
    if (previous == nullptr || previous->function != word.function) visit(word.function);
    previous = &word;
  }
}

/// Appends all of `more`, which leaves `footprint` in need of normalise().
void append(Footprint& footprint, const Footprint& more);

/// Sorts the blocks and inputs, and joins repeats.
void normalise(Footprint& footprint);

/// Gives equal footprints one object.
class FootprintPool {
 public:
  /// Normalises `footprint`.
  [[nodiscard]] SharedFootprint share(Footprint footprint);

 private:
  std::unordered_multimap<Digest, SharedFootprint> footprints_;
};

}  // namespace paretest
