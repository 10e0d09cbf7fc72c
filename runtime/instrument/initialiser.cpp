// A global's digest covers the code that initialises it. g++ puts all of that for a file in one
// function, together with the registration of each TEST:
//
//   const std::string greeting = "hello";
//   TEST(Shop, Greets) { ... }              <- adding this must not change `greeting`
//
// Unoptimised code keeps each declaration's instructions apart, under its own line. So the lines
// that only register a test can be left out. What remains still depends on them through the frame's
// size, the places of temporaries and the distances of jumps, so those are put in relative terms.
// Clean-up code is left out as well: an exception that reaches it ends the program.

#include "instrument/initialiser.h"

#include <algorithm>
#include <map>
#include <set>

#include "instrument/blocks.h"

namespace paretest::instrument {
namespace {

bool is_registration(std::string_view symbol) {
  return symbol.ends_with("10test_info_E") ||
         (symbol.contains("gtest_") &&
          (symbol.ends_with("_dummy_") || symbol.ends_with("_dummy_E")));
}

/// Whether each instruction is on a line that stores a registration and touches no other variable.
std::vector<bool> find_registrations(const Assembly& assembly, const Routine& routine,
                                     const std::vector<bool>& reachable) {
  using Line = std::pair<std::uint32_t, std::uint32_t>;
  std::vector<Line> lines;
  std::set<Line> registering;
  std::set<Line> needed = {Line()};
  Line line;
  auto mark = routine.marks.begin();
  for (const Instruction& instruction : routine.instructions) {
    for (; mark != routine.marks.end() && mark->position <= lines.size(); ++mark) {
      line = {mark->file, mark->line};
    }
    lines.push_back(line);
    for (const Use& use : routine.uses_of(instruction)) {
      const Symbol& symbol = assembly.symbols[assembly.resolve(use.symbol)];
      const bool may_be_variable = symbol.place == Place::data
                                       ? assembly.data[symbol.owner].kind != Kind::constant
                                       : symbol.place == Place::undefined && !use.is_transfer;
      if (may_be_variable) (is_registration(symbol.name) ? registering : needed).insert(line);
    }
  }
  // The arguments of an inlined function get no line, and so count under the declaration above.
  std::vector<bool> found(lines.size());
  std::set<Line> ended;
  for (std::size_t at = lines.size(); at-- > 0;) {
    const Instruction& instruction = routine.instructions[at];
    const Flow flow = instruction.operation.flow;
    const auto stores_it = [&](const Use& use) {
      return is_registration(assembly.symbols[use.symbol].name);
    };
    if (reachable[at] &&
        (flow == Flow::call || std::ranges::any_of(routine.uses_of(instruction), stores_it))) {
      ended.insert(lines[at]);
    }
    found[at] = registering.contains(lines[at]) && !needed.contains(lines[at]) &&
                (ended.contains(lines[at]) || flow != Flow::next);
  }
  return found;
}

/// Whether each instruction can run without an exception. Empty if that cannot be told.
std::vector<bool> find_reachable(const Assembly& assembly, std::size_t index) {
  const Routine& routine = assembly.routines[index];
  std::vector<bool> reachable(routine.instructions.size());
  for (std::vector<std::uint32_t> pending = {0}; !pending.empty();) {
    const std::uint32_t at = pending.back();
    pending.pop_back();
    if (at == reachable.size() || reachable[at]) continue;
    reachable[at] = true;
    const Flow flow = routine.instructions[at].operation.flow;
    if (flow == Flow::unknown) return {};
    if (flow != Flow::jump && flow != Flow::stop) pending.push_back(at + 1);
    if (flow != Flow::jump && flow != Flow::branch) continue;
    const std::optional<SymbolId> target = named_target(routine, routine.instructions[at]);
    const auto position = target ? position_in(assembly, index, *target) : std::nullopt;
    if (!position) return {};
    pending.push_back(*position);
  }
  return reachable;
}

/// Names each place in the frame by the temporary that it lies in, and its offset within that.
class Temporaries {
 public:
  Temporaries(const Routine& routine, std::span<const std::uint32_t> kept) {
    std::int64_t lowest = 0;
    for (const std::uint32_t at : kept) {
      const std::optional<FrameSlot> slot = frame_slot(routine.instructions[at].operation);
      if (!slot) continue;
      if (slot->is_address) numbers_.emplace(slot->offset, numbers_.size() + 1);
      lowest = std::min(lowest, slot->offset);
    }
    numbers_.emplace(lowest, 0);
  }

  [[nodiscard]] std::string name(std::int64_t offset) const {
    const auto& [start, number] = *std::prev(numbers_.upper_bound(offset));
    return std::to_string(number) + "+" + std::to_string(offset - start);
  }

 private:
  std::map<std::int64_t, std::size_t> numbers_;  ///< By where each starts.
};

/// Whether an instruction gives a temporary's address to an inlined constructor that does nothing,
/// such as an allocator's. The place of that argument lies in no temporary.
bool passes_unused_this(const Routine& routine, std::uint32_t at) {
  if (at == 0 || at + 1 == routine.instructions.size()) return false;
  const std::optional<FrameSlot> temporary = frame_slot(routine.instructions[at - 1].operation);
  return temporary && temporary->is_address &&
         is_frame_upkeep(routine.instructions[at + 1].operation);
}

Body body_of(const Assembly& assembly, std::size_t index, std::span<const std::uint32_t> kept) {
  const Routine& routine = assembly.routines[index];
  const Temporaries temporaries(routine, kept);
  Body body;
  for (std::size_t place = 0; place < kept.size(); ++place) {
    const Instruction& instruction = routine.instructions[kept[place]];
    std::string shape = routine.body.shape.substr(instruction.shape_begin,
                                                  instruction.shape_end - instruction.shape_begin);
    const Flow flow = instruction.operation.flow;
    if (flow == Flow::jump || flow == Flow::branch) {
      const std::uint32_t target =
          assembly.symbols[routine.uses_of(instruction)[0].symbol].position;
      const std::size_t to = std::lower_bound(kept.begin(), kept.end(), target) - kept.begin();
      // A jump over clean-up code is there only if such code is.
      if (flow == Flow::jump && to == place + 1) continue;
      body.shape += shape + (to == kept.size() ? "end" : std::to_string(to));
      continue;
    }
    if (const std::optional<FrameSlot> slot = frame_slot(instruction.operation)) {
      const std::size_t at = shape.find(slot->text);
      const bool is_apart = !slot->is_address && passes_unused_this(routine, kept[place]);
      if (at != std::string::npos) {
        shape.replace(at, slot->text.size(), is_apart ? "this" : temporaries.name(slot->offset));
      }
    }
    body.shape += shape;
    for (const Use& use : routine.uses_of(instruction)) body.uses.push_back(use);
  }
  return body;
}

}  // namespace

bool is_bookkeeping(std::string_view symbol) {
  for (const std::string_view prefix : {"_ZN7testing8internal12TypeIdHelper", "_ZStL8__ioinit",
                                        "__dso_handle", "__gcov", "__llvm_gcov", "__odr_asan"}) {
    if (symbol.starts_with(prefix)) return true;
  }
  // A module's flag that it is initialised, and the frame of std::noop_coroutine().
  return is_registration(symbol) || symbol.contains("__in_chrg") ||
         symbol.ends_with("noop_coroutine_promiseEE5_S_frE");
}

std::optional<Body> without_registrations(const Assembly& assembly, std::size_t routine) {
  const Routine& code = assembly.routines[routine];
  const std::string_view name = assembly.symbols[code.symbol].name;
  const auto sets_frame = [](const Instruction& each) {
    return sets_frame_pointer(each.operation);
  };
  if (!name.starts_with("_Z41__static_initialization_and_destruction_") || name.contains('.') ||
      std::ranges::none_of(code.instructions, sets_frame)) {
    return std::nullopt;
  }
  const std::vector<bool> reachable = find_reachable(assembly, routine);
  if (reachable.empty()) return std::nullopt;
  const std::vector<bool> registers = find_registrations(assembly, code, reachable);
  std::vector<std::uint32_t> kept;
  for (std::uint32_t at = 0; at < reachable.size(); ++at) {
    if (reachable[at] && !registers[at] && !is_frame_upkeep(code.instructions[at].operation)) {
      kept.push_back(at);
    }
  }
  return body_of(assembly, routine, kept);
}

}  // namespace paretest::instrument
