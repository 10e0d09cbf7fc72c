#pragma once

// All that the pass knows about one processor and its calling convention.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace paretest::instrument {

/// Where control goes after an instruction.
enum class Flow : std::uint8_t {
  next,
  call,
  branch,   ///< To its target, or to the next instruction.
  jump,     ///< To its target.
  stop,     ///< Out of the function.
  unknown,  ///< Anywhere: inline assembly that transfers control.
};

/// What an instruction does with the flags that a counter's increment overwrites.
enum class FlagUse : std::uint8_t { none, reads, overwrites };

struct Operation {
  std::string_view mnemonic;  ///< Without prefixes. Empty if the statement holds only prefixes.
  std::string_view operands;
  Flow flow = Flow::next;
  FlagUse flags = FlagUse::none;
  bool is_indirect = false;  ///< It transfers control to an address that it does not name.
  bool is_landing = false;   ///< It must stay first at its address, as endbr64 must.
};

/// Classifies one instruction in AT&T syntax.
[[nodiscard]] Operation decode(std::string_view statement);

/// Whether an indirect `jump` that follows `previous` surely goes through a switch's table, and is
/// no tail call.
[[nodiscard]] bool is_table_jump(const Operation& previous, const Operation& jump);

/// Whether call frame directives mean the stack pointer by this register.
[[nodiscard]] bool is_stack_pointer(std::string_view frame_register);

/// Whether a use of this symbol marks code whose exact bytes something else relies on.
[[nodiscard]] bool fixes_code_layout(std::string_view symbol);

/// Appends lines that add 1 to the counter at `address`, and overwrite the flags.
void append_increment(std::string& text, std::string_view address);

/// The same, keeping the flags, the registers and the red zone. `frame_is_on_stack` says that the
/// unwinder finds the frame through the stack pointer, and must be told when it moves.
void append_careful_increment(std::string& text, std::string_view address, bool frame_is_on_stack);

/// Which integer argument, from 1, the operation loads with a plain number. 0 if it is no such
/// load.
[[nodiscard]] int constant_argument(const Operation& operation);

/// Whether the operation might read or write the register of an integer argument.
[[nodiscard]] bool may_touch_argument(const Operation& operation, int argument);

/// Whether it reads the memory at the symbol that it names, without keeping the address.
[[nodiscard]] bool only_loads(const Operation& operation);

/// An operand that lies at a fixed distance from the frame pointer.
struct FrameSlot {
  std::string_view text;
  std::int64_t offset = 0;
  bool is_address = false;  ///< The operation takes its address, and not its value.
};

[[nodiscard]] std::optional<FrameSlot> frame_slot(const Operation& operation);
[[nodiscard]] bool sets_frame_pointer(const Operation& operation);

/// Whether it only builds a frame, tears one down or does nothing.
[[nodiscard]] bool is_frame_upkeep(const Operation& operation);

}  // namespace paretest::instrument
