#include "instrument/x86_64.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>

#include "instrument/syntax.h"

namespace paretest::instrument {
namespace {

bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

/// Whether `mnemonic` is one of `stems`, with or without a size suffix.
bool has_stem(std::string_view mnemonic, std::initializer_list<std::string_view> stems) {
  const char last = mnemonic.back();
  const bool sized = last == 'q' || last == 'l' || last == 'w' || last == 'b';
  return (sized && is_any(mnemonic.substr(0, mnemonic.size() - 1), stems)) ||
         is_any(mnemonic, stems);
}

bool is_prefix(std::string_view word) {
  return is_any(word, {"lock", "rep", "repz", "repe", "repnz", "repne", "notrack", "bnd", "data16",
                       "addr32", "rex64", "xacquire", "xrelease", "cs", "ds"});
}

Flow flow_of(std::string_view mnemonic) {
  if (has_stem(mnemonic, {"call"})) return Flow::call;
  if (has_stem(mnemonic, {"jmp"})) return Flow::jump;
  if (mnemonic.front() == 'j' || mnemonic.starts_with("loop") || mnemonic == "xbegin") {
    return Flow::branch;
  }
  return has_stem(mnemonic, {"ret", "iret", "ud2", "ud1"}) ? Flow::stop : Flow::next;
}

/// `inc` keeps the carry flag, so a test of that flag alone does not count as a read.
FlagUse use_of_condition(std::string_view condition) {
  return is_any(condition, {"b", "c", "nae", "nb", "nc", "ae"}) ? FlagUse::none : FlagUse::reads;
}

/// A shift by zero changes no flag.
bool shifts_for_certain(std::string_view operands) {
  if (!operands.starts_with('$')) return !operands.contains(',');
  std::string_view count = operands.substr(1, operands.find(',') - 1);
  return count.size() <= 2 && is_numbered(count, "") && take_number(count) % 32 != 0;
}

/// Every reader of the flags must be listed. Any other instruction may be missing: the flags then
/// count as live across it.
FlagUse flag_use_of(const Operation& operation) {
  const std::string_view mnemonic = operation.mnemonic;
  if (operation.flow == Flow::call || operation.flow == Flow::stop) return FlagUse::overwrites;
  if (operation.flow == Flow::jump) return FlagUse::none;
  if (operation.flow == Flow::branch) return use_of_condition(mnemonic.substr(1));
  if (mnemonic.starts_with("set")) return use_of_condition(mnemonic.substr(3));
  if (has_stem(mnemonic, {"add",  "sub",     "cmp", "test", "and",    "or",    "xor",   "neg",
                          "inc",  "dec",     "adc", "sbb",  "mul",    "imul",  "div",   "idiv",
                          "xadd", "cmpxchg", "bsf", "bsr",  "popcnt", "lzcnt", "tzcnt", "andn"})) {
    return FlagUse::overwrites;
  }
  if (has_stem(mnemonic, {"sal", "sar", "shl", "shr"})) {
    return shifts_for_certain(operation.operands) ? FlagUse::overwrites : FlagUse::none;
  }
  if (mnemonic.ends_with("comiss") || mnemonic.ends_with("comisd") || mnemonic.ends_with("ptest")) {
    return FlagUse::overwrites;
  }
  for (const std::string_view reader :
       {"cmov", "fcmov", "cfcmov", "ccmp", "ctest", "pushf", "lahf", "adox"}) {
    if (mnemonic.starts_with(reader)) return FlagUse::reads;
  }
  return FlagUse::none;
}

struct ArgumentRegister {
  std::string_view as_int;
  std::string_view in_every_name;  ///< Part of the register's wider names.
  std::string_view low_byte;
  std::string_view high_byte;
};

constexpr std::array<ArgumentRegister, 6> argument_registers = {{{"%edi", "di", "%dil", "%dil"},
                                                                 {"%esi", "si", "%sil", "%sil"},
                                                                 {"%edx", "dx", "%dl", "%dh"},
                                                                 {"%ecx", "cx", "%cl", "%ch"},
                                                                 {"%r8d", "r8", "%r8b", "%r8b"},
                                                                 {"%r9d", "r9", "%r9b", "%r9b"}}};

}  // namespace

Operation decode(std::string_view statement) {
  Operation operation;
  operation.mnemonic = take_name(statement);
  const bool is_common = operation.mnemonic.starts_with("mov") || operation.mnemonic == "leaq";
  while (!is_common && is_prefix(operation.mnemonic)) {
    statement = trim(statement);
    if (statement.starts_with(';')) statement = trim(statement.substr(1));
    operation.mnemonic = take_name(statement);
  }
  operation.operands = trim(statement);
  if (is_common) return operation;
  if (operation.mnemonic.empty()) {
    // A word in braces can switch off the next instruction's effect on the flags.
    if (!operation.operands.empty()) operation.flags = FlagUse::reads;
    return operation;
  }
  operation.flow = flow_of(operation.mnemonic);
  operation.flags = flag_use_of(operation);
  operation.is_indirect = operation.flow != Flow::next && operation.operands.starts_with('*') &&
                          !operation.operands.ends_with("@GOTPCREL(%rip)");
  operation.is_landing = operation.mnemonic == "endbr64";
  return operation;
}

bool is_table_jump(const Operation& previous, const Operation& jump) {
  // Position-independent tables hold offsets, and nobody adds to the address of a function.
  const bool adds_offset = previous.mnemonic == "addq" && previous.operands.starts_with('%') &&
                           previous.operands.ends_with(jump.operands.substr(1));
  return jump.flow == Flow::jump && adds_offset;
}

bool is_stack_pointer(std::string_view frame_register) {
  return frame_register == "7" || frame_register == "%rsp";
}

bool fixes_code_layout(std::string_view symbol) {
  // Split stacks return past the call's next instruction, and kernel CFI reads bytes of the code.
  return symbol.starts_with("__morestack") || symbol.starts_with("__cfi_");
}

void append_increment(std::string& text, std::string_view address) {
  text.append("incq %gs:").append(address).append("(%rip)\n");
}

void append_careful_increment(std::string& text, std::string_view address, bool frame_is_on_stack) {
  const auto move_stack = [&](std::string_view instruction, std::string_view bytes) {
    text.append(instruction).push_back('\n');
    if (frame_is_on_stack) text.append(".cfi_adjust_cfa_offset ").append(bytes).push_back('\n');
  };
  move_stack("leaq -128(%rsp),%rsp", "128");
  move_stack("pushq %rax", "8");
  text.append("movq %gs:").append(address).append("(%rip),%rax\n");
  text.append("leaq 1(%rax),%rax\n");
  text.append("movq %rax,%gs:").append(address).append("(%rip)\n");
  move_stack("popq %rax", "-8");
  move_stack("leaq 128(%rsp),%rsp", "-128");
}

int constant_argument(const Operation& operation) {
  std::string_view operands = operation.operands;
  if (operation.mnemonic != "movl" || !operands.starts_with('$')) return 0;
  if (!is_numbered(take_until(operands, ','), "$")) return 0;
  for (std::size_t index = 0; index < argument_registers.size(); ++index) {
    if (trim(operands) == argument_registers[index].as_int) return static_cast<int>(index) + 1;
  }
  return 0;
}

bool may_touch_argument(const Operation& operation, int argument) {
  // These use no argument register but those that they name.
  const bool is_plain =
      !operation.mnemonic.empty() &&
      has_stem(operation.mnemonic,
               {"mov", "lea", "xor", "add", "sub", "push", "pop", "jmp", "movaps", "movups",
                "movslq", "movzbl", "cmovne", "cmove", "test", "cmp", "pxor", "vzeroupper"});
  if (!is_plain) return true;
  const ArgumentRegister& names = argument_registers.at(argument - 1);
  for (std::string_view rest = operation.operands; rest.contains('%');) {
    rest.remove_prefix(rest.find('%'));
    if (rest.substr(0, 4).contains(names.in_every_name) || rest.starts_with(names.low_byte) ||
        rest.starts_with(names.high_byte)) {
      return true;
    }
    rest.remove_prefix(1);
  }
  return false;
}

bool only_loads(const Operation& operation) {
  const std::string_view operands = operation.operands;
  const std::size_t memory = operands.find("(%rip)");
  if (memory == std::string_view::npos || operands.contains('@')) return false;
  if (operation.mnemonic.starts_with("mov"))
    return operands.substr(memory).starts_with("(%rip), %");
  // An immediate operand could be the address of another symbol.
  const bool has_address =
      operands.starts_with('$') && !is_digit(operands[1]) && operands[1] != '-';
  return !has_address && !operation.mnemonic.empty() &&
         has_stem(operation.mnemonic, {"cmp", "test"});
}

std::optional<FrameSlot> frame_slot(const Operation& operation) {
  constexpr std::string_view base = "(%rbp)";
  const std::string_view operands = operation.operands;
  const std::size_t end = operands.find(base);
  if (end == std::string_view::npos) return std::nullopt;
  const std::size_t begin = operands.find_last_of(", ", end) + 1;
  std::int32_t offset = 0;
  const char* last = operands.data() + end;
  if (std::from_chars(operands.data() + begin, last, offset).ptr != last) return std::nullopt;
  return FrameSlot{operands.substr(begin, end - begin + base.size()), offset,
                   operation.mnemonic == "leaq"};
}

bool sets_frame_pointer(const Operation& operation) {
  return operation.mnemonic == "movq" && operation.operands == "%rsp, %rbp";
}

bool is_frame_upkeep(const Operation& operation) {
  const bool saves = is_any(operation.mnemonic, {"pushq", "popq"}) &&
                     is_any(operation.operands, {"%rbp", "%rbx", "%r12", "%r13", "%r14", "%r15"});
  return saves || sets_frame_pointer(operation) || operation.operands.ends_with(", %rsp") ||
         is_any(operation.mnemonic, {"leave", "ret", "nop", "endbr64"});
}

}  // namespace paretest::instrument
