// Splits a file into statements and hands each to the builder. Compilers write one statement on a
// line and use few directives. Whatever else turns up is a reason to leave the file alone.

#include "instrument/assembly.h"

#include <algorithm>
#include <unordered_map>

#include "instrument/builder.h"
#include "instrument/syntax.h"
#include "instrument/unwritten.h"

namespace paretest::instrument {
namespace {

enum class Directive : std::uint8_t {
  other,
  ignored,
  line,
  file,
  values,
  strings,
  align,
  global,
  weak,
  local,
  hidden,
  type,
  size,
  alias,
  version,
  common,
  syntax,
  forbidden,  ///< Its effect reaches beyond the inline assembly that it stands in.
};

Directive classify(std::string_view name) {
  static const auto directives = [] {
    std::unordered_map<std::string_view, Directive> table;
    const auto add = [&](Directive kind, std::initializer_list<std::string_view> names) {
      for (const std::string_view each : names) table.emplace(each, kind);
    };
    add(Directive::ignored, {".ident", ".addrsig", ".addrsig_sym", ".att_syntax", ".code64",
                             ".loc_mark_labels", ".cg_profile", ".extern"});
    add(Directive::line, {".loc"});
    add(Directive::file, {".file"});
    add(Directive::values, {".byte", ".value", ".short", ".word", ".long", ".int", ".quad", ".octa",
                            ".zero", ".skip", ".space", ".fill", ".uleb128", ".sleb128", ".float",
                            ".double", ".2byte", ".4byte", ".8byte"});
    add(Directive::strings, {".string", ".asciz", ".ascii", ".base64"});
    add(Directive::align, {".align", ".p2align", ".balign"});
    add(Directive::global, {".globl", ".global"});
    add(Directive::weak, {".weak"});
    add(Directive::local, {".local"});
    add(Directive::hidden, {".hidden", ".protected", ".internal"});
    add(Directive::type, {".type"});
    add(Directive::size, {".size"});
    add(Directive::alias, {".set", ".equ", ".weakref"});
    add(Directive::version, {".symver"});
    add(Directive::common, {".comm", ".largecomm", ".lcomm"});
    add(Directive::syntax, {".intel_syntax", ".code16", ".code16gcc", ".code32"});
    add(Directive::forbidden, {".macro", ".include", ".incbin", ".subsection", ".org", ".end"});
    return table;
  }();
  const auto found = directives.find(name);
  return found == directives.end() ? Directive::other : found->second;
}

bool names_assembly_source(std::string_view name) {
  return name.ends_with(".s") || name.ends_with(".S") || name.ends_with(".asm");
}

class Parser {
 public:
  Parser(std::string_view text, const RootMarks& roots) : text_(text), builder_(assembly_, roots) {
    builder_.enter(sections_.current());
  }

  Assembly parse() && {
    for (std::size_t begin = 0; begin < text_.size();) {
      const std::size_t end = std::min(text_.find('\n', begin), text_.size());
      line(trim(text_.substr(begin, end - begin)), std::min(end + 1, text_.size()));
      begin = end + 1;
    }
    if (assembly_.source_name.empty()) throw NotUnderstood("it is written by hand");
    builder_.finish();
    treat_unwritten_as_constant(assembly_, text_);
    return std::move(assembly_);
  }

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return part.data() - text_.data();
  }

  [[nodiscard]] bool is_unloaded() const {
    return sections_.current().role == SectionRole::unloaded && !builder_.is_inline_code();
  }

  void line(std::string_view text, std::size_t end) {
    if (text.empty()) return;
    if (text.front() == '#') {
      if (text == "#APP" || text == "# Start of file scope inline assembly") {
        builder_.begin_inline(offset_of(text));
      } else if (text == "#NO_APP" || text == "# End of file scope inline assembly") {
        builder_.end_inline(end);
      } else if (assembly_.source_name.empty() && text.contains(".S\"")) {
        throw NotUnderstood("it is written by hand");
      }
      return;
    }
    // Most of a file is debug information.
    if (is_unloaded() && is_bulk(text)) return;
    text = take_until(text, '#');
    if (!builder_.is_inline()) return statement(text, end);
    while (!text.empty()) statement(take_until(text, ';'), end);
  }

  static bool is_bulk(std::string_view text) {
    return text.starts_with(".byte") || text.starts_with(".long") || text.starts_with(".uleb128") ||
           text.starts_with(".quad") || text.starts_with(".value") || text.starts_with(".string") ||
           text.starts_with(".asci") || text.starts_with(".short") || text.starts_with(".base64");
  }

  void statement(std::string_view text, std::size_t end) {
    while (!text.empty()) {
      std::string_view rest = text;
      const std::string_view name = take_name(rest);
      if (!name.empty() && rest.starts_with(':')) {
        if (!is_unloaded()) require_compiler();
        // g++ writes the constants of a function before it ends the inline assembly above them.
        if (!builder_.is_inline_code() && is_numbered(name, ".LC")) builder_.end_inline(end);
        builder_.label(name);
        text = trim(rest.substr(1));
        continue;
      }
      rest = trim(rest);
      if (!name.empty() && rest.starts_with('=')) {
        return directive(".set", rest.substr(1), {}, name);
      }
      if (name.starts_with('.')) return directive(name, rest, {offset_of(text), end}, {});
      require_compiler();
      return builder_.instruction(text, {offset_of(text), end});
    }
  }

  /// Compilers name their source before they write anything else.
  void require_compiler() const {
    if (assembly_.source_name.empty()) throw NotUnderstood("it is written by hand");
  }

  void directive(std::string_view name, std::string_view operands, Span span,
                 std::string_view assigned) {
    if (name.starts_with(".cfi_")) return builder_.frame_directive(name, operands);
    const Directive kind = name == ".loc" ? Directive::line : classify(name);
    if (kind == Directive::line) {
      const std::uint32_t file = take_number(operands);
      return builder_.line_mark(file, take_number(operands));
    }
    if (kind == Directive::other && sections_.follow(name, operands)) {
      if (builder_.is_inline_code()) builder_.inline_directive(name, operands);
      return builder_.enter(sections_.current());
    }
    if (kind == Directive::forbidden || (kind == Directive::syntax && !builder_.is_inline())) {
      throw NotUnderstood("it uses " + std::string(name));
    }
    if (symbol_directive(kind, name, operands, assigned)) return;
    if (is_unloaded()) return;
    if (builder_.is_inline_code() || (builder_.is_inline() && kind != Directive::align)) {
      return builder_.inline_directive(name, operands);
    }
    switch (kind) {
      case Directive::values:
        return builder_.values(name, operands, span);
      case Directive::strings:
        return builder_.strings(name, operands);
      case Directive::align:
        return builder_.align(operands);
      default:
        throw NotUnderstood("it uses " + std::string(name));
    }
  }

  /// Obeys a directive that means the same in every section. Returns false for any other.
  bool symbol_directive(Directive kind, std::string_view name, std::string_view operands,
                        std::string_view assigned) {
    const auto take_symbol = [&] {
      std::string_view field = take_until(operands, ',');
      return take_name(field);
    };
    const auto next_symbol = [&]() -> Symbol& {
      const SymbolId id = builder_.intern(take_symbol());
      return assembly_.symbols[id];
    };
    switch (kind) {
      case Directive::ignored:
        return true;
      case Directive::file:
        file(operands);
        return true;
      case Directive::global:
      case Directive::weak:
        while (!operands.empty()) {
          Symbol& symbol = next_symbol();
          symbol.is_global = true;
          symbol.is_weak |= kind == Directive::weak;
        }
        return true;
      case Directive::local:
        declared_local_ = take_symbol();
        return true;
      case Directive::hidden:
        next_symbol().is_hidden = true;
        return true;
      case Directive::type: {
        Symbol& symbol = next_symbol();
        symbol.is_function = trim(operands) == "@function";
        return true;
      }
      case Directive::size:
        builder_.size(take_symbol());
        return true;
      case Directive::version:
        version(operands);
        return true;
      case Directive::alias: {
        if (builder_.is_inline_code()) return false;
        const std::string_view alias = assigned.empty() ? take_symbol() : assigned;
        builder_.alias(alias, trim(operands));
        return true;
      }
      case Directive::common: {
        Symbol& symbol = next_symbol();
        symbol.is_global = name != ".lcomm" && symbol.name != declared_local_;
        builder_.common(symbol.name, operands);
        return true;
      }
      default:
        return false;
    }
  }

  /// `.symver one, name@@VERSION` makes `name` lead to `one`. Other versions serve old programs.
  void version(std::string_view operands) {
    const std::string_view target = take_until(operands, ',');
    operands = trim(operands);
    const std::string_view name = take_name(operands);
    if (!operands.starts_with("@@") || name == target) return;
    builder_.alias(name, target);
    assembly_.symbols[builder_.intern(name)].is_global = true;
  }

  void file(std::string_view operands) {
    std::string first;
    if (take_string(operands, first)) {
      if (names_assembly_source(first)) throw NotUnderstood("it is written by hand");
      if (assembly_.source_name.empty()) assembly_.source_name = first;
      return;
    }
    const std::uint32_t number = take_number(operands);
    std::string second;
    take_string(operands, first);
    const bool has_folder = take_string(operands, second);

    assembly_.files[number] = has_folder ? (fs::path(first) / second).string() : first;
  }

  std::string_view text_;
  Assembly assembly_;
  Sections sections_;
  Builder builder_;
  std::string_view declared_local_;
};

}  // namespace

SymbolId Assembly::resolve(SymbolId symbol) const {
  constexpr int longest_chain = 64;
  for (int step = 0; symbols[symbol].place == Place::alias; ++step) {
    if (step == longest_chain) throw NotUnderstood("its aliases form a cycle");
    symbol = symbols[symbol].owner;
  }
  return symbol;
}

Assembly parse_assembly(std::string_view text, const RootMarks& roots) {
  return Parser(text, roots).parse();
}

}  // namespace paretest::instrument
