#include "recording/code_index.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "recording/effects.h"
#include "recording/symbols.h"
#include "support/bytes.h"

namespace paretest {
namespace {

/// Optimisation may move the locked path into a function of its own.
bool takes_guard_lock(const Program& program, FunctionIndex function, GlobalIndex guard) {
  std::vector<FunctionIndex> candidates = program.callees(function);
  candidates.push_back(function);
  return std::ranges::any_of(candidates, [&](FunctionIndex candidate) {
    const std::span<const GlobalIndex> globals = program.globals_of(candidate);
    if (!std::ranges::binary_search(globals, guard)) return false;
    const std::vector<std::string_view> externals = program.external_callees(candidate);
    return std::ranges::contains(externals, "__cxa_guard_acquire");
  });
}

FunctionVersion version_of(const Program& program, FunctionIndex index) {
  const Function& function = program.functions()[index];
  // Recordings name the code that registers a test without saying which of its blocks ran.
  const bool counts_whole =
      belongs_to_googletest(function.symbol) || is_compiler_made_initialiser(function.symbol);
  return {function.key, function.fingerprint, std::string(function.symbol),
          counts_whole ? std::string() : program.flow(index)};
}

}  // namespace

CodeIndex::CodeIndex(const Program& program, FunctionCatalog& catalog,
                     std::vector<std::optional<std::size_t>> positions, bool statics_booked)
    : program_(program),
      catalog_(catalog),
      positions_(std::move(positions)),
      statics_booked_(statics_booked),
      counters_(positions_.size()) {}

FunctionId CodeIndex::id_of(FunctionIndex function) {
  const Function& description = program_.functions()[function];
  const std::optional<FunctionId> listed = catalog_.find(description.fingerprint);
  const FunctionId id = listed ? *listed : catalog_.intern(version_of(program_, function));
  if (id >= known_.size()) {
    known_.resize(id + 1);
    state_indexes_.resize(id + 1, unexamined);
    marked_ids_.resize(id / 64 + 1);
  }
  if (known_[id].first_word == 0) {
    known_[id] = {function, static_cast<std::uint32_t>(words_.size()),
                  (description.block_count + 63) / 64, uses_what_varies(function)};
    words_.resize(words_.size() + known_[id].word_count);
  }
  return id;
}

bool CodeIndex::uses_what_varies(FunctionIndex function) {
  // GoogleTest's own use of the clock and the environment steers no test.
  if (belongs_to_googletest(program_.functions()[function].symbol)) return false;
  const auto repeats = [&](std::string_view symbol) {
    const auto [entry, added] = is_repeatable_.try_emplace(symbol);
    if (added) entry->second = is_repeatable(symbol);
    return entry->second;
  };
  return !std::ranges::all_of(program_.external_callees(function), repeats) ||
         std::ranges::any_of(program_.external_references(function), is_known_to_vary);
}

bool CodeIndex::escapes(FunctionId id) {
  std::optional<bool>& escapes = known_[id].escapes;
  if (!escapes) escapes = paretest::escapes(program_, function_of(id));
  return *escapes;
}

bool CodeIndex::learn(std::size_t module, std::size_t counter) {
  const std::optional<Block> block = program_.block_at(*positions_[module], counter);
  if (!block) return false;
  const FunctionId id = id_of(block->function);
  std::vector<Counter>& counters = counters_[module];
  if (counter >= counters.size()) counters.resize(counter + 1);
  counters[counter] = {known_[id].first_word + block->index / 64, block->index % 64, id,
                       block->instructions + block->call_weight};
  return true;
}

void CodeIndex::mark(const PackedCounts& counts, CountedCode& result) {
  if (counts.module >= positions_.size() || !positions_[counts.module]) {
    throw MalformedBytes("counts of no module");
  }
  const std::vector<Counter>& counters = counters_[counts.module];
  Instructions instructions = 0;
  std::size_t index = 0;
  for (ByteReader reader(counts.bytes); !reader.done();) {
    index += reader.number();
    const std::uint64_t count = reader.number();
    const bool is_known = index < counters.size() && counters[index].word != 0;
    if (!is_known && !learn(counts.module, index)) {
      mark_unknown(result.footprint, "it executed code that its program's tables do not describe");
      continue;
    }
    const Counter counter = counters[index];
    words_[counter.word] |= std::uint64_t{1} << counter.bit;
    marked_ids_[counter.id / 64] |= std::uint64_t{1} << (counter.id % 64);
    instructions += count * counter.cost;
  }
  result.instructions += instructions;
}

void CodeIndex::take_marks(Footprint& footprint) {
  taken_.clear();
  for (std::size_t group = 0; group < marked_ids_.size(); ++group) {
    for (std::uint64_t ids = std::exchange(marked_ids_[group], 0); ids != 0; ids &= ids - 1) {
      const auto id = static_cast<FunctionId>(64 * group + std::countr_zero(ids));
      const Known known = known_[id];
      footprint.may_vary |= known.may_vary;
      for (std::uint32_t word = 0; word < known.word_count; ++word) {
        const std::uint64_t bits = std::exchange(words_[known.first_word + word], 0);
        if (bits != 0) taken_.push_back({id, word, bits});
      }
    }
  }
  footprint.blocks = taken_;
}

CountedCode CodeIndex::decode(std::span<const PackedCounts> counts) {
  CountedCode result;
  if (counts.empty()) return result;
  try {
    for (const PackedCounts& each : counts) mark(each, result);
  } catch (const MalformedBytes&) {
    mark_unknown(result.footprint, "its counters were damaged");
  }
  take_marks(result.footprint);
  return result;
}

std::uint32_t CodeIndex::examine(FunctionId id) {
  FunctionState state;
  const FunctionIndex function = function_of(id);
  for (const GlobalIndex index : program_.globals_of(function)) {
    const Global& global = program_.globals()[index];
    // The cases of a TEST_P may be given one object between them.
    if (is_test_parameter(global.symbol) &&
        !program_.has_type(index, TypeKind::leads_only_to_const)) {
      state.mutables.push_back(index);
    }
    if (global.is_bookkeeping || belongs_to_googletest(global.symbol)) continue;
    // The recorder notices an initialisation only when it takes the guard's lock. A guard with no
    // lock (thread_local, -fno-threadsafe-statics) is a lazy cache like any that a user writes.
    if (global.is_guard && statics_booked_ && !global.is_thread_local &&
        takes_guard_lock(program_, function, index)) {
      state.guards.push_back(index);
    } else if (global.is_guard) {
      state.mutables.push_back(index);
    } else if (!program_.has_type(index, TypeKind::frozen)) {
      (program_.has_type(index, TypeKind::number) ? state.numbers : state.mutables)
          .push_back(index);
    }
  }
  if (state.numbers.empty() && state.guards.empty() && state.mutables.empty()) return 0;
  states_.push_back(std::move(state));
  return states_.size() - 1;
}

}  // namespace paretest
