#include "instrument/x86_64_address.h"

#include <array>

#include "instrument/syntax.h"

namespace paretest::instrument {
namespace {

using Registers = std::uint8_t;

/// The 64-bit and 32-bit names come first.
constexpr std::array<std::array<std::string_view, 5>, 5> scratch_registers = {{
    {"%rax", "%eax", "%ax", "%al", "%ah"},
    {"%rdx", "%edx", "%dx", "%dl", "%dh"},
    {"%rcx", "%ecx", "%cx", "%cl", "%ch"},
    {"%rsi", "%esi", "%si", "%sil", "%sil"},
    {"%rdi", "%edi", "%di", "%dil", "%dil"},
}};

Registers named_in(std::string_view text) {
  Registers found = 0;
  for (std::size_t index = 0; index < scratch_registers.size(); ++index) {
    for (const std::string_view name : scratch_registers[index]) {
      if (text.contains(name)) found |= 1U << index;
    }
  }
  return found;
}

/// The register that a write to `operand` replaces whole, if any.
Registers replaced_by(std::string_view operand) {
  for (std::size_t index = 0; index < scratch_registers.size(); ++index) {
    const auto& names = scratch_registers[index];
    if (operand == names[0] || operand == names[1]) return 1U << index;
  }
  return 0;
}

struct Operands {
  std::string_view source;
  std::string_view target;
};

Operands operands_of(const Operation& operation) {
  const std::size_t comma = operation.operands.rfind(", ");
  if (comma == std::string_view::npos) return {"", operation.operands};
  return {operation.operands.substr(0, comma), trim(operation.operands.substr(comma + 1))};
}

}  // namespace

std::optional<AddressHolders> AddressHolders::after(const Operation& operation) {
  AddressHolders holders;
  holders.held_ = holders.unused_ = replaced_by(operands_of(operation).target);
  return operation.mnemonic == "leaq" && !holders.empty() ? std::optional(holders) : std::nullopt;
}

bool AddressHolders::pass(const Operation& operation) {
  // Inline assembly has no mnemonic, and string instructions do not name their registers.
  const std::string_view mnemonic = operation.mnemonic;
  const auto [source, target] = operands_of(operation);
  if (target.empty()) return mnemonic == "cltq" || mnemonic == "nop" || mnemonic == "leave";
  const Registers read = named_in(source) & held_;
  const Registers written = named_in(target) & held_;
  if ((read | written) == 0) return true;

  const Registers replaced = replaced_by(target);
  const bool loads = mnemonic.starts_with("mov") && source.ends_with(')');
  const bool moves = mnemonic.starts_with("mov") || mnemonic == "leaq";
  const bool adds = mnemonic == "addq" && !source.ends_with(')');
  if (!moves && !adds) return false;
  unused_ &= ~read;
  if (replaced == 0) return loads && written == 0;
  if (moves && (unused_ & replaced) != 0) return false;
  if (adds || (read != 0 && !loads)) {
    held_ |= replaced;
    unused_ |= replaced;
  } else {
    held_ &= ~replaced;
  }
  return true;
}

}  // namespace paretest::instrument
