// Cuts routines into blocks, and finds a place in each for its counter's increment.
//
// The increment overwrites the flags, so it goes at the block's first point where they are dead:
//
//     jne .L2
//     setl %al          <- the block starts here, but needs the flags
//     movl %eax, %ebx   <- the increment goes before this
//
// That point is the block's start or directly follows a reader of the flags, so it never splits a
// prefix from its instruction, nor a sequence that the linker rewrites. A block with no such point
// gets a slower increment that keeps the flags.

#include "instrument/blocks.h"

#include <algorithm>

#include "instrument/syntax.h"

namespace paretest::instrument {
namespace {

constexpr std::uint32_t no_label = UINT32_MAX;

/// How control can arrive before an instruction, other than from the one before it.
struct Arrival {
  std::uint32_t marks_before = no_label;  ///< Of the first label that leads here.
  bool by_address = false;                ///< Through a jump table or another pointer.
};

using Arrivals = std::vector<Arrival>;

/// Exception tables name both landing pads and the bounds of calls. Compilers give a landing pad
/// the label of an ordinary block: .L5 (g++) or .LBB0_5 (clang).
bool is_clang_block_label(std::string_view name) {
  return name.starts_with(".LBB") && name.contains('_');
}

std::vector<Arrivals> find_arrivals(const Assembly& assembly) {
  std::vector<Arrivals> arrivals;
  arrivals.reserve(assembly.routines.size());
  for (const Routine& routine : assembly.routines) {
    arrivals.emplace_back(routine.instructions.size() + 1);
  }
  const auto arrive = [&](SymbolId id, bool by_address) {
    const Symbol& label = assembly.symbols[assembly.resolve(id)];
    if (label.place != Place::code) return;
    Arrival& arrival = arrivals[label.owner][label.position];
    arrival.marks_before = std::min(arrival.marks_before, label.marks_before);
    arrival.by_address |= by_address;
  };
  for (const Routine& routine : assembly.routines) {
    for (const Use& use : routine.body.uses) arrive(use.symbol, !use.is_transfer);
  }
  for (const Datum& datum : assembly.data) {
    for (const Use& use : datum.body.uses) {
      if (!datum.is_exception_table || is_numbered(assembly.symbols[use.symbol].name, ".L")) {
        arrive(use.symbol, !datum.is_exception_table);
      }
    }
  }
  for (SymbolId id = 0; id < assembly.symbols.size(); ++id) {
    if (is_clang_block_label(assembly.symbols[id].name)) arrive(id, false);
  }
  return arrivals;
}

/// Works out before which instructions of a routine the flags are live.
class Liveness {
 public:
  Liveness(const Assembly& assembly, std::size_t routine, const Arrivals& arrivals)
      : assembly_(assembly), index_(routine), routine_(assembly.routines[routine]) {
    const std::size_t size = routine_.instructions.size();
    live_.assign(size + 1, false);
    for (bool grew = true; grew;) {
      grew = false;
      // The flags mean nothing at a function's entry.
      for (std::size_t at = size; at-- > 1;) {
        if (live_[at] || !is_live_now(at)) continue;
        live_[at] = grew = true;
        live_by_address_ |= arrivals[at].by_address;
      }
    }
  }

  [[nodiscard]] bool is_live_before(std::size_t at) const { return live_[at]; }

 private:
  [[nodiscard]] bool is_live_now(std::size_t at) const {
    const Instruction& instruction = routine_.instructions[at];
    const Operation& operation = instruction.operation;
    if (operation.flags != FlagUse::none) return operation.flags == FlagUse::reads;
    if (operation.flow != Flow::jump && live_[at + 1]) return true;
    return operation.flow != Flow::next && is_live_at_target(instruction);
  }

  [[nodiscard]] bool is_live_at_target(const Instruction& instruction) const {
    const std::optional<SymbolId> target = named_target(routine_, instruction);
    if (!target) return live_by_address_;
    if (const auto position = position_in(assembly_, index_, *target)) return live_[*position];
    const Symbol& symbol = assembly_.symbols[assembly_.resolve(*target)];
    // A jump into the middle of another function might need them.
    return symbol.place == Place::code && symbol.position != 0;
  }

  const Assembly& assembly_;
  std::size_t index_;
  const Routine& routine_;
  std::vector<bool> live_;
  bool live_by_address_ = false;
};

void place_counter(MachineBlock& block, const Routine& routine, const Liveness& liveness) {
  const Instruction& first = routine.instructions[block.begin];
  const bool keeps_first = first.operation.is_landing;
  block.counter_offset = keeps_first ? first.end : first.begin;
  block.frame_is_on_stack = first.frame_is_on_stack;
  block.flags_are_live = liveness.is_live_before(block.begin + (keeps_first ? 1 : 0));
  for (std::uint32_t at = block.begin + 1; block.flags_are_live && at < block.end; ++at) {
    if (liveness.is_live_before(at)) continue;
    block.counter_offset = routine.instructions[at].begin;
    block.flags_are_live = false;
  }
}

/// A mark that stands before a block's label belongs to the way in from above: to the block before
/// if that leads nowhere else, and otherwise to none.
void share_marks(std::vector<MachineBlock>& blocks, const Routine& routine,
                 const Arrivals& arrivals) {
  std::uint32_t mark = 0;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    MachineBlock& block = blocks[index];
    const std::uint32_t before_label = arrivals[block.begin].marks_before;
    if (index > 0 && before_label != no_label && before_label > mark) {
      mark = before_label;
      const Flow flow = routine.instructions[block.begin - 1].operation.flow;
      if (flow == Flow::next || flow == Flow::call) blocks[index - 1].marks_end = mark;
    }
    block.marks_begin = mark;
    while (mark < routine.marks.size() && routine.marks[mark].position < block.end) ++mark;
    block.marks_end = mark;
  }
}

}  // namespace

std::optional<SymbolId> named_target(const Routine& routine, const Instruction& instruction) {
  const Flow flow = instruction.operation.flow;
  const bool has_target = flow == Flow::call || flow == Flow::jump || flow == Flow::branch;
  if (!has_target || instruction.operation.is_indirect) return std::nullopt;
  return routine.body.uses[instruction.first_use].symbol;
}

std::optional<std::uint32_t> position_in(const Assembly& assembly, std::size_t routine,
                                         SymbolId symbol) {
  const Symbol& label = assembly.symbols[symbol];
  if (label.place != Place::code || label.owner != routine) return std::nullopt;
  return label.position;
}

std::vector<std::vector<MachineBlock>> find_blocks(const Assembly& assembly) {
  const std::vector<Arrivals> arrivals = find_arrivals(assembly);
  std::vector<std::vector<MachineBlock>> all_blocks(assembly.routines.size());
  for (std::size_t index = 0; index < all_blocks.size(); ++index) {
    const Routine& routine = assembly.routines[index];
    std::vector<MachineBlock>& blocks = all_blocks[index];
    for (std::uint32_t at = 0; at < routine.instructions.size(); ++at) {
      if (at == 0 || routine.instructions[at - 1].operation.flow != Flow::next ||
          routine.instructions[at].starts_part || arrivals[index][at].marks_before != no_label) {
        blocks.push_back({.begin = at});
      }
      blocks.back().end = at + 1;
    }
    const Liveness liveness(assembly, index, arrivals[index]);
    for (MachineBlock& block : blocks) place_counter(block, routine, liveness);
    share_marks(blocks, routine, arrivals[index]);
  }
  return all_blocks;
}

}  // namespace paretest::instrument
