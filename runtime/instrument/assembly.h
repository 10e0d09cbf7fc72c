#pragma once

// One file of compiler output, as the pass understands it. Views point into the file's text.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "instrument/table.h"
#include "instrument/x86_64.h"
#include "support/root_marks.h"

namespace paretest::instrument {

using SymbolId = std::uint32_t;

enum class Place : std::uint8_t {
  undefined,
  code,     ///< In routine `owner`, before instruction `position`.
  data,     ///< In datum `owner`, `position` letters into its shape.
  alias,    ///< Another name for symbol `owner`.
  between,  ///< In a code section, outside any function.
};

struct Symbol {
  std::string_view name;
  Digest name_digest = 0;
  Place place = Place::undefined;
  std::uint32_t owner = 0;
  std::uint32_t position = 0;
  std::uint32_t rank = 0;          ///< Tells apart the labels inside inline assembly.
  std::uint32_t marks_before = 0;  ///< How many line marks of its routine precede it.
  bool is_global = false;
  bool is_weak = false;
  bool is_hidden = false;
  bool is_function = false;
};

struct Use {
  SymbolId symbol = 0;
  bool is_transfer = false;  ///< The target of a call or jump, and not an address taken.
};

/// Stands for a symbol in a shape.
constexpr char symbol_gap = '\1';

/// Code or data with the names of its symbols cut out, which is what a digest covers.
struct Body {
  std::string shape;
  std::vector<Use> uses;
};

/// One instruction, or one whole stretch of inline assembly.
struct Instruction {
  Operation operation;
  std::size_t begin = 0;  ///< The offset in the file where code may be put before it.
  std::size_t end = 0;    ///< The offset of the line after it.
  std::uint32_t shape_begin = 0;
  std::uint32_t shape_end = 0;
  std::uint32_t first_use = 0;
  std::uint32_t use_count = 0;
  std::uint32_t count = 1;         ///< Of machine instructions.
  bool starts_part = false;        ///< It does not follow its predecessor in memory.
  bool frame_is_on_stack = false;  ///< The unwinder finds the frame through the stack pointer.
};

/// A .loc directive before instruction `position`.
struct LineMark {
  std::uint32_t position = 0;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

/// A function with its cold part.
struct Routine {
  SymbolId symbol = 0;
  std::string_view group;  ///< Its COMDAT group as written, or empty.
  Body body;
  std::vector<Instruction> instructions;
  std::vector<LineMark> marks;

  [[nodiscard]] std::span<const Use> uses_of(const Instruction& instruction) const {
    return std::span(body.uses).subspan(instruction.first_use, instruction.use_count);
  }
};

/// The data from one label to the next, or a whole exception table.
struct Datum {
  SymbolId symbol = 0;
  std::string_view section;
  std::string_view group;
  Kind kind = Kind::constant;
  bool is_exception_table = false;
  Body body;

  /// Whether the linker defines symbols through which code can walk all the data of its section.
  [[nodiscard]] bool is_in_linker_set() const { return !section.empty() && !section.contains('.'); }
};

/// An entry of .init_array or .fini_array.
struct ArrayEntry {
  SymbolId symbol = 0;
  std::string_view group;
  std::uint32_t priority = 0;
  bool is_finaliser = false;
};

struct Assembly {
  std::vector<Symbol> symbols;
  std::vector<Routine> routines;
  std::vector<Datum> data;
  std::vector<ArrayEntry> array_entries;
  std::string source_name;  ///< From the first .file directive.

  std::map<std::uint32_t, std::string> files;  ///< By their numbers in .loc directives.

  /// The symbol that `symbol` is another name for, or itself.
  [[nodiscard]] SymbolId resolve(SymbolId symbol) const;
};

/// Throws NotUnderstood unless `text` is what g++ or clang writes for x86-64. Strings in the data
/// have the roots taken out.
[[nodiscard]] Assembly parse_assembly(std::string_view text, const RootMarks& roots);

}  // namespace paretest::instrument
