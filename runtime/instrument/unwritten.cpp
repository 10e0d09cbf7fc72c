// An optimiser makes such variables constant itself. Unoptimised g++ reads a table like this:
//
//     leaq table(%rip), %rdx
//     movzbl (%rax,%rdx), %eax
//
// It works an address out afresh for each use, and keeps no variable in a scratch register. So an
// address that has served for a load is not also an argument or a result, and it is enough to
// follow the address as far as the next call or return.

#include "instrument/unwritten.h"

#include <algorithm>

#include "instrument/blocks.h"
#include "instrument/x86_64_address.h"

namespace paretest::instrument {
namespace {

/// g++ lists its options in the debug information.
bool is_from_unoptimised_gcc(std::string_view text) {
  const std::size_t begin = text.rfind(".string\t\"GNU C");
  if (begin == std::string_view::npos) return false;
  const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
  const std::size_t level = line.rfind(" -O");
  return line.contains(" -g") && !line.contains("-fno-omit-frame-pointer") &&
         (level == std::string_view::npos || line.substr(level).starts_with(" -O0"));
}

/// Whether instruction `start` takes an address that nothing but loads go through.
bool is_only_loaded_through(const Assembly& assembly, std::size_t index, std::uint32_t start) {
  constexpr std::size_t most_steps = 200;
  const Routine& routine = assembly.routines[index];
  const auto first = AddressHolders::after(routine.instructions[start].operation);
  // An attribute can have one function optimised, and by default it then has no frame pointer.
  const auto sets_frame = [](const Instruction& each) {
    return sets_frame_pointer(each.operation);
  };
  if (!first || std::ranges::none_of(routine.instructions, sets_frame)) return false;

  using Step = std::pair<std::uint32_t, AddressHolders>;
  std::vector<Step> steps = {{start + 1, *first}};
  const auto go_to = [&](const Step& step) {
    if (!step.second.empty() && std::ranges::count(steps, step) == 0) steps.push_back(step);
  };
  for (std::size_t next = 0; next < steps.size(); ++next) {
    auto [at, holders] = steps[next];
    if (next == most_steps || at >= routine.instructions.size()) return false;
    const Instruction& instruction = routine.instructions[at];
    const Flow flow = instruction.operation.flow;
    if (flow == Flow::next) {
      if (!holders.pass(instruction.operation)) return false;
      go_to({at + 1, holders});
    } else if (flow == Flow::call || flow == Flow::stop) {
      if (!holders.all_have_served()) return false;
    } else {
      const std::optional<SymbolId> label = named_target(routine, instruction);
      const auto target = label ? position_in(assembly, index, *label) : std::nullopt;
      if (!target) return false;
      go_to({*target, holders});
      if (flow == Flow::branch) go_to({at + 1, holders});
    }
  }
  return true;
}

}  // namespace

void treat_unwritten_as_constant(Assembly& assembly, std::string_view text) {
  std::vector<bool> may_be_written(assembly.data.size());
  const auto expose = [&](SymbolId id) {
    const Symbol& symbol = assembly.symbols[assembly.resolve(id)];
    if (symbol.place == Place::data) may_be_written[symbol.owner] = true;
  };
  for (SymbolId id = 0; id < assembly.symbols.size(); ++id) {
    if (assembly.symbols[id].is_global) expose(id);
  }
  for (const Datum& datum : assembly.data) {
    for (const Use& use : datum.body.uses) expose(use.symbol);
  }
  std::optional<bool> may_follow_addresses;
  const auto only_reads = [&](std::size_t index, std::uint32_t at, SymbolId id) {
    const Symbol& symbol = assembly.symbols[id];
    if (symbol.place != Place::data || may_be_written[symbol.owner] ||
        assembly.data[symbol.owner].kind != Kind::variable) {
      return false;
    }
    if (only_loads(assembly.routines[index].instructions[at].operation)) return true;
    if (!is_only_loaded_through(assembly, index, at)) return false;
    if (!may_follow_addresses) may_follow_addresses = is_from_unoptimised_gcc(text);
    return *may_follow_addresses;
  };
  for (std::size_t index = 0; index < assembly.routines.size(); ++index) {
    const Routine& routine = assembly.routines[index];
    for (std::uint32_t at = 0; at < routine.instructions.size(); ++at) {
      for (const Use& use : routine.uses_of(routine.instructions[at])) {
        if (!only_reads(index, at, assembly.resolve(use.symbol))) expose(use.symbol);
      }
    }
  }
  for (std::size_t index = 0; index < assembly.data.size(); ++index) {
    Datum& datum = assembly.data[index];
    if (datum.kind == Kind::variable && !may_be_written[index] && !datum.is_in_linker_set()) {
      datum.kind = Kind::constant;
    }
  }
}

}  // namespace paretest::instrument
