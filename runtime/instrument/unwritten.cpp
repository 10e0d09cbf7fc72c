#include "instrument/unwritten.h"

namespace paretest::instrument {

void treat_unwritten_as_constant(Assembly& assembly) {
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
  for (const Routine& routine : assembly.routines) {
    for (const Instruction& instruction : routine.instructions) {
      if (instruction.use_count == 0 || only_loads(instruction.operation)) continue;
      for (const Use& use : routine.uses_of(instruction)) expose(use.symbol);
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
