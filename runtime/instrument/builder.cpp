#include "instrument/builder.h"

#include <boost/beast/core/detail/base64.hpp>

#include "instrument/syntax.h"

namespace paretest::instrument {
namespace {

/// Labels that only debug information or an exception table uses, such as .LVL3 and .Ltmp7.
bool is_marker_label(std::string_view name) {
  for (const std::string_view prefix :
       {".LVL", ".LBB", ".LBE", ".LBI", ".LEHB", ".LEHE", ".LFE", ".LM", ".Ltmp"}) {
    if (is_numbered(name, prefix)) return true;
  }
  return false;
}

std::string from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  bytes.resize(boost::beast::detail::base64::decode(bytes.data(), text.data(), text.size()).first);
  return bytes;
}

/// The library's assertions name their function, and so any lambda among its template arguments:
/// g++ by a count of the generic ones above it, and clang by its line.
std::string without_lambda_numbers(std::string text) {
  using namespace std::string_view_literals;
  const bool lists_template_arguments = text.ends_with("]\0"sv) && text.contains(" = ");
  if (!lists_template_arguments || !(text.contains("<lambda(") || text.contains("(lambda at ")))
    return text;
  for (std::size_t at = 0; (at = text.find("auto:", at)) != std::string::npos;) {
    at = text.find(':', at) + 1;
    text.erase(at, text.find_first_not_of("0123456789", at) - at);
  }
  for (std::size_t at = 0; (at = text.find("(lambda at ", at)) != std::string::npos;) {
    const std::size_t end = text.find(')', ++at);
    if (end != std::string::npos) text.erase(at, end - at);
  }
  return text;
}

}  // namespace

SymbolId Builder::intern(std::string_view name) {
  const Digest digest = digest_of(name);
  const SymbolId id = symbol_ids_.emplace(digest, assembly_.symbols.size());
  if (id == assembly_.symbols.size()) {
    if (fixes_code_layout(name)) throw NotUnderstood("it uses " + std::string(name));
    assembly_.symbols.push_back({.name = name, .name_digest = digest});
  }
  return id;
}

void Builder::scan(std::string_view text, Body& body, bool is_transfer) {
  while (!text.empty()) {
    const char first = text.front();
    if (first == '$' || (first != '"' && !is_name_letter(first))) {
      text.remove_prefix(1);
      const bool introduces_word = first == '%' || first == '@' || first == '{';
      const std::string_view word = introduces_word ? take_name(text) : std::string_view();
      if (first != ' ' && first != '\t' && word != "PLT") (body.shape += first) += word;
      continue;
    }
    const std::string_view name = take_name(text);
    if (is_digit(first) || name == ".") {
      body.shape += name;
    } else {
      body.shape += symbol_gap;
      body.uses.push_back({intern(name), is_transfer});
    }
  }
  body.shape += '\n';
}

void Builder::define(SymbolId id, Place place, std::size_t owner, std::size_t position) {
  Symbol& symbol = assembly_.symbols[id];
  if (symbol.place != Place::undefined) {
    throw NotUnderstood("it defines " + std::string(symbol.name) + " twice");
  }
  symbol.place = place;
  symbol.owner = owner;
  symbol.position = position;
}

void Builder::enter(const Section& section) {
  flush_strings();
  in_datum_ = false;
  alignment_ = {};
  section_ = &section;
}

void Builder::label(std::string_view name) {
  if (is_digit(name.front())) {
    // A numbered label has no one place, so a jump to it is opaque. Only inline assembly has those.
    if (is_inline_code()) open_routine().body.shape.append(name).push_back(':');
  } else if (is_inline_code() || section_->role == SectionRole::code) {
    code_label(intern(name));
  } else if (section_->role != SectionRole::unloaded) {
    data_label(intern(name));
  }
}

void Builder::code_label(SymbolId id) {
  Symbol& symbol = assembly_.symbols[id];
  // A cold part is a local function inside its parent. g++ gives its retpoline thunks no .size.
  if (symbol.is_function && !inline_ && (!in_routine_ || symbol.is_global)) {
    assembly_.routines.push_back({.symbol = id, .group = section_->group});
    in_routine_ = true;
    code_section_ = section_;
  }
  if (!in_routine_) {
    if (!symbol.name.starts_with(".L")) throw NotUnderstood("it has code outside functions");
    define(id, Place::between, 0, 0);
    return;
  }
  Routine& routine = assembly_.routines.back();
  // Control that enters inline assembly at a label reaches the instruction after it uncounted.
  define(id, Place::code, assembly_.routines.size() - 1,
         routine.instructions.size() + (inline_ ? 1 : 0));
  symbol.marks_before = routine.marks.size();
  if (inline_ && !is_marker_label(symbol.name)) {
    symbol.rank = ++inline_labels_;
    routine.body.shape += ':';
  }
}

void Builder::add_datum(SymbolId id, const Section& section) {
  define(id, Place::data, assembly_.data.size(), 0);
  assembly_.data.push_back({.symbol = id,
                            .section = section.name,
                            .group = section.group,
                            .kind = section.kind,
                            .is_exception_table = section.role == SectionRole::exception_table});
}

void Builder::data_label(SymbolId id) {
  flush_strings();
  const bool is_anonymous = assembly_.symbols[id].name.starts_with(".L");
  const bool is_table = section_->role == SectionRole::exception_table;
  if (in_datum_ && (is_table || (datum_is_empty_ && is_anonymous))) {
    const std::size_t position = datum_is_empty_ ? 0 : assembly_.data.back().body.shape.size();
    define(id, Place::data, assembly_.data.size() - 1, position);
    return;
  }
  const bool follows_label = in_datum_ && datum_is_empty_;
  if (follows_label) assembly_.data.back().body.uses.push_back({id});
  add_datum(id, *section_);
  if (!is_anonymous && !is_table) assembly_.data.back().body.shape = alignment_;
  alignment_ = {};
  in_datum_ = true;
  datum_is_empty_ = true;
}

Datum& Builder::open_datum() {
  if (!in_datum_) throw NotUnderstood("it has data without a label");
  datum_is_empty_ = false;
  return assembly_.data.back();
}

void Builder::alias(std::string_view name, std::string_view expression) {
  const SymbolId id = intern(name);
  std::string_view rest = expression;
  const std::string_view target = take_name(rest);
  if (rest.empty() && !target.empty() && !is_digit(target.front()) && target != ".") {
    define(id, Place::alias, intern(target), 0);
    return;
  }
  if (target == ".") throw NotUnderstood("it names an address by arithmetic");
  enter(*section_);
  add_datum(id, Section{});
  scan(expression, assembly_.data.back().body);
}

void Builder::common(std::string_view name, std::string_view size) {
  enter(*section_);
  add_datum(intern(name), Section{.kind = Kind::variable});
  scan(size, assembly_.data.back().body);
}

void Builder::align(std::string_view operands) {
  alignment_ = operands;
}

void Builder::values(std::string_view directive, std::string_view operands, Span span) {
  const SectionRole role = section_->role;
  if (role == SectionRole::initialisers || role == SectionRole::finalisers) {
    const SymbolId symbol = intern(take_name(operands));
    if (!operands.empty()) throw NotUnderstood("an initialiser is not a plain symbol");
    assembly_.array_entries.push_back(
        {symbol, section_->group, priority_of(*section_), role == SectionRole::finalisers});
  } else if (role != SectionRole::code) {
    flush_strings();
    Body& body = open_datum().body;
    body.shape += directive;
    scan(operands, body);
  } else if (directive == ".byte" || directive == ".value") {
    // Part of an instruction, as in the sequences that find thread-local variables.
    Instruction bytes = start_instruction(span.begin);
    bytes.count = 0;
    scan(operands, open_routine().body);
    add_instruction(bytes, span.end);
  } else if (in_routine_) {
    // clang's function sanitizer starts a function with a signature that jumps over itself.
    if (!open_routine().instructions.empty()) throw NotUnderstood("it has data among its code");
    scan(operands, open_routine().body);
  }
}

void Builder::strings(std::string_view directive, std::string_view operands) {
  if (section_->role == SectionRole::code) throw NotUnderstood("it has data among its code");
  open_datum();
  for (std::string text; take_string(operands, text); text.clear()) {
    strings_ += directive == ".base64" ? from_base64(text) : text;
    if (directive != ".ascii" && directive != ".base64") strings_.push_back('\0');
    if (operands.starts_with(',')) operands.remove_prefix(1);
  }
  if (!operands.empty()) throw NotUnderstood("a string is followed by something else");
}

void Builder::flush_strings() {
  if (strings_.empty()) return;
  const std::string portable = without_lambda_numbers(roots_.portable(strings_));
  assembly_.data.back().body.shape.append(std::to_string(portable.size())).append("\"" + portable);
  strings_.clear();
}

Routine& Builder::open_routine() {
  if (!in_routine_) throw NotUnderstood("it has code outside functions");
  return assembly_.routines.back();
}

Instruction Builder::start_instruction(std::size_t offset) const {
  Instruction instruction{.begin = offset, .frame_is_on_stack = frame_is_on_stack_};
  if (in_routine_) {
    instruction.shape_begin = assembly_.routines.back().body.shape.size();
    instruction.first_use = assembly_.routines.back().body.uses.size();
  }
  return instruction;
}

void Builder::add_instruction(Instruction instruction, std::size_t end) {
  Routine& routine = open_routine();
  if (section_->role != SectionRole::code || section_->group != routine.group) {
    throw NotUnderstood("a function strays from its section");
  }
  instruction.end = end;
  instruction.shape_end = routine.body.shape.size();
  instruction.use_count = routine.body.uses.size() - instruction.first_use;
  instruction.starts_part = std::exchange(code_section_, section_) != section_;
  routine.instructions.push_back(instruction);
}

void Builder::instruction(std::string_view statement, Span span) {
  Body& body = open_routine().body;
  Instruction instruction = start_instruction(span.begin);
  const Operation& operation = instruction.operation = decode(statement);
  instruction.count = operation.mnemonic.empty() ? 0 : 1;
  body.shape.append(statement.substr(0, statement.size() - operation.operands.size()));
  const bool names_target = operation.flow != Flow::next && !operation.is_indirect;
  scan(operation.operands, body, names_target);

  if (inline_) {
    inline_->count += section_ == inline_section_ ? instruction.count : 0;
    inline_->operation.is_indirect |= operation.is_indirect;
    if (operation.flow != Flow::next) inline_->operation.flow = Flow::unknown;
    return;
  }
  const bool lacks_target =
      names_target && operation.flow != Flow::stop && body.uses.size() == instruction.first_use;
  if (lacks_target || operation.operands.contains(';')) {
    throw NotUnderstood("it has the instruction " + std::string(statement));
  }
  add_instruction(instruction, span.end);
}

void Builder::frame_directive(std::string_view directive, std::string_view operands) {
  if (directive == ".cfi_def_cfa" || directive == ".cfi_def_cfa_register") {
    frame_is_on_stack_ = is_stack_pointer(take_until(operands, ','));
  } else if (directive == ".cfi_startproc" || directive == ".cfi_endproc") {
    frame_is_on_stack_ = directive == ".cfi_startproc";
    if (in_routine_) open_routine().body.shape += directive;
  } else if (directive == ".cfi_remember_state") {
    remembered_frames_.push_back(frame_is_on_stack_);
  } else if (directive == ".cfi_restore_state" && !remembered_frames_.empty()) {
    frame_is_on_stack_ = remembered_frames_.back();
    remembered_frames_.pop_back();
  } else if (directive == ".cfi_escape") {
    // DW_CFA_def_cfa_expression: a function that realigns its stack has its frame elsewhere.
    const std::string_view opcode = take_until(operands, ',');
    if (opcode == "0xf" || opcode == "0x0f") frame_is_on_stack_ = false;
  } else if (directive == ".cfi_lsda" || directive == ".cfi_personality") {
    scan(operands, open_routine().body);
  }
}

void Builder::line_mark(std::uint32_t file, std::uint32_t line) {
  if (!in_routine_) return;
  Routine& routine = open_routine();
  const bool follows_inline = inline_ && routine.body.shape.size() > inline_->shape_begin;
  const std::size_t position = routine.instructions.size() + (follows_inline ? 1 : 0);
  routine.marks.push_back({static_cast<std::uint32_t>(position), file, line});
}

void Builder::size(std::string_view name) {
  if (!in_routine_ || assembly_.symbols[open_routine().symbol].name != name) return;
  if (inline_) throw NotUnderstood("inline assembly ends a function");
  in_routine_ = false;
}

void Builder::begin_inline(std::size_t offset) {
  if (inline_) return;
  enter(*section_);
  inline_ = start_instruction(offset);
  inline_->count = 0;
  inline_->operation.flags = FlagUse::reads;
  inline_section_ = section_;
  inline_labels_ = 0;
}

void Builder::inline_directive(std::string_view directive, std::string_view operands) {
  if (!in_routine_) throw NotUnderstood("it has assembly outside functions");
  Body& body = open_routine().body;
  body.shape += directive;
  if (!operands.contains('"')) {
    scan(operands, body);
  } else {
    body.shape += roots_.portable(operands);
  }
}

void Builder::end_inline(std::size_t offset) {
  if (!inline_) return;
  const Instruction whole = *std::exchange(inline_, std::nullopt);
  if (!in_routine_) return;
  if (section_ != inline_section_) throw NotUnderstood("inline assembly changes the section");
  add_instruction(whole, offset);
}

void Builder::finish() {
  flush_strings();
  if (is_inline_code()) throw NotUnderstood("inline assembly does not end");
  for (SymbolId id = 0; id < assembly_.symbols.size(); ++id) {
    const Symbol& symbol = assembly_.symbols[id];
    if (symbol.is_global && symbol.place == Place::code &&
        assembly_.routines[symbol.owner].symbol != id) {
      throw NotUnderstood("the function " + std::string(symbol.name) + " starts inside another");
    }
  }
}

}  // namespace paretest::instrument
