#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "instrument/assembly.h"
#include "instrument/sections.h"
#include "support/digest_map.h"

namespace paretest::instrument {

/// Where a statement stands in the file.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Gathers statements, in the order of the file, into routines and data. Every method throws
/// NotUnderstood if a compiler would not have written the statement there.
class Builder {
 public:
  Builder(Assembly& assembly, const RootMarks& roots) : assembly_(assembly), roots_(roots) {}

  SymbolId intern(std::string_view name);

  void enter(const Section& section);
  void label(std::string_view name);
  void alias(std::string_view name, std::string_view expression);
  void common(std::string_view name, std::string_view size);
  void align(std::string_view operands);
  void values(std::string_view directive, std::string_view operands, Span span);
  void strings(std::string_view directive, std::string_view operands);
  void instruction(std::string_view statement, Span span);
  void frame_directive(std::string_view directive, std::string_view operands);
  void line_mark(std::uint32_t file, std::uint32_t line);
  /// A .size directive, which ends the function that it names.
  void size(std::string_view name);

  /// Between these, statements are the user's own. They become one instruction of the function.
  void begin_inline(std::size_t offset);
  void inline_directive(std::string_view directive, std::string_view operands);
  void end_inline(std::size_t offset);
  [[nodiscard]] bool is_inline() const { return inline_.has_value(); }
  [[nodiscard]] bool is_inline_code() const { return inline_ && in_routine_; }

  void finish();

 private:
  void scan(std::string_view text, Body& body, bool is_transfer = false);
  void define(SymbolId id, Place place, std::size_t owner, std::size_t position);
  void code_label(SymbolId id);
  void data_label(SymbolId id);
  void add_datum(SymbolId id, const Section& section);
  Datum& open_datum();
  void flush_strings();
  [[nodiscard]] Instruction start_instruction(std::size_t offset) const;
  void add_instruction(Instruction instruction, std::size_t end);
  Routine& open_routine();

  Assembly& assembly_;
  const RootMarks& roots_;
  DigestMap symbol_ids_{4096};
  const Section* section_ = nullptr;

  bool in_routine_ = false;
  const Section* code_section_ = nullptr;  ///< Of the last instruction.
  bool frame_is_on_stack_ = false;
  std::vector<bool> remembered_frames_;

  std::optional<Instruction> inline_;
  const Section* inline_section_ = nullptr;
  std::uint32_t inline_labels_ = 0;

  bool in_datum_ = false;
  bool datum_is_empty_ = false;
  std::string_view alignment_;
  std::string strings_;  ///< Adjacent strings are joined, as g++ cuts long ones anywhere.
};

}  // namespace paretest::instrument
