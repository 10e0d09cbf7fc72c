#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "program/program.h"
#include "recording/function_catalog.h"
#include "recording/recording.h"

namespace paretest {

/// How the blocks of a recorded function relate to those of its present version.
///
/// An execution that entered no changed block runs the same instructions on the same data in both.
class BlockMatch {
 public:
  /// Takes two values of Program::flow(). If either is empty, every block has changed.
  /// Throws MalformedBytes.
  BlockMatch(std::string_view before, std::string_view now);

  /// Compares `recorded` with the function of `program` that has its key, if there is one.
  BlockMatch(const FunctionVersion& recorded, const Program& program);

  [[nodiscard]] bool has_change_among(const BlockWord& blocks) const {
    return blocks.word >= unchanged_.size() || (blocks.bits & ~unchanged_[blocks.word]) != 0;
  }

  /// For each recorded block, the one that it has become. Empty if nothing is known of them.
  [[nodiscard]] const std::vector<std::optional<std::uint32_t>>& places() const { return places_; }

 private:
  std::vector<std::uint64_t> unchanged_;  ///< A bit for each recorded block.
  std::vector<std::optional<std::uint32_t>> places_;
};

}  // namespace paretest
