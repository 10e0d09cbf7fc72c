#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "program/program.h"
#include "recording/footprints.h"
#include "recording/function_catalog.h"
#include "spool/trace.h"

namespace paretest {

struct CountedCode {
  Footprint footprint;
  Instructions instructions = 0;  ///< With call weights.
};

/// What a function can carry from one test of a process to another.
struct FunctionState {
  std::vector<GlobalIndex> numbers;   ///< Mutable globals that are plain numbers.
  std::vector<GlobalIndex> guards;    ///< Of statics whose initialisation is counted apart.
  std::vector<GlobalIndex> mutables;  ///< Globals through which it can leave or find anything else.
};

/// Translates the counters of one program into catalogued functions, and remembers what it learns
/// about each function, so that the cost of a test is that of reading its counters.
class CodeIndex {
 public:
  /// `positions` gives, for each module of a trace, its position in `program` if it has one.
  CodeIndex(const Program& program, FunctionCatalog& catalog,
            std::vector<std::optional<std::size_t>> positions, bool statics_booked);

  [[nodiscard]] const Program& program() const { return program_; }

  /// Counts that make no sense leave the footprint unknown.
  [[nodiscard]] CountedCode decode(std::span<const PackedCounts> counts);

  [[nodiscard]] FunctionId id_of(FunctionIndex function);
  /// Requires an id that this object gave out, as state_of() does.
  [[nodiscard]] FunctionIndex function_of(FunctionId id) const { return known_[id].function; }
  /// Above every id given out so far.
  [[nodiscard]] std::size_t id_limit() const { return known_.size(); }

  [[nodiscard]] const FunctionState& state_of(FunctionId id) {
    if (state_indexes_[id] == unexamined) state_indexes_[id] = examine(id);
    return states_[state_indexes_[id]];
  }

  /// Whether the function is compared block by block.
  [[nodiscard]] bool has_flow(FunctionId id) const { return !catalog_[id].flow.empty(); }
  /// As in effects.h.
  [[nodiscard]] bool escapes(FunctionId id);

 private:
  static constexpr std::uint32_t unexamined = UINT32_MAX;

  struct Counter {
    std::uint32_t word = 0;  ///< Indexes words_. 0 until the counter is first seen.
    std::uint32_t bit = 0;
    FunctionId id = 0;
    std::uint32_t cost = 0;
  };

  struct Known {
    FunctionIndex function = 0;
    std::uint32_t first_word = 0;  ///< Indexes words_. 0 for a function of another program.
    std::uint32_t word_count = 0;
    bool may_vary = false;
    std::optional<bool> escapes;
  };

  [[nodiscard]] bool learn(std::size_t module, std::size_t counter);
  void mark(const PackedCounts& counts, CountedCode& result);
  void take_marks(Footprint& footprint);
  [[nodiscard]] bool uses_what_varies(FunctionIndex function);
  [[nodiscard]] std::uint32_t examine(FunctionId id);

  const Program& program_;
  FunctionCatalog& catalog_;
  std::vector<std::optional<std::size_t>> positions_;
  bool statics_booked_;
  std::vector<std::vector<Counter>> counters_;  ///< By module of the trace.
  std::vector<Known> known_;                    ///< By id.
  std::vector<std::uint32_t> state_indexes_;    ///< By id.
  std::deque<FunctionState> states_ = {
      FunctionState{}};                     ///< The first is empty, and serves most functions.
  std::vector<std::uint64_t> words_ = {0};  ///< Marked blocks. All zero between calls.
  std::vector<std::uint64_t> marked_ids_;   ///< A bit for each id. All zero between calls.
  std::unordered_map<std::string_view, bool> is_repeatable_;  ///< Of uninstrumented functions.
  std::vector<BlockWord> taken_;                              ///< Kept for its capacity.
};

}  // namespace paretest
