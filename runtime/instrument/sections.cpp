#include "instrument/sections.h"

#include "instrument/syntax.h"

namespace paretest::instrument {
namespace {

bool is_kind_of(std::string_view name, std::string_view base) {
  return name.starts_with(base) && (name.size() == base.size() || name[base.size()] == '.');
}

/// The flags that the assembler gives a section for its name alone.
std::string_view usual_flags(std::string_view name) {
  if (is_kind_of(name, ".text")) return "ax";
  if (is_kind_of(name, ".rodata") || is_kind_of(name, ".lrodata")) return "a";
  if (is_kind_of(name, ".tdata") || is_kind_of(name, ".tbss")) return "awT";
  for (const std::string_view base :
       {".data", ".bss", ".ldata", ".lbss", ".init_array", ".fini_array", ".preinit_array"}) {
    if (is_kind_of(name, base)) return "aw";
  }
  return "";
}

SectionRole role_of(std::string_view name, std::string_view flags) {
  if (!flags.contains('a') || name.starts_with(".note")) {
    return SectionRole::unloaded;
  }
  if (flags.contains('x')) return SectionRole::code;
  if (is_kind_of(name, ".gcc_except_table")) return SectionRole::exception_table;
  if (is_kind_of(name, ".init_array") || is_kind_of(name, ".ctors") || name == ".preinit_array") {
    return SectionRole::initialisers;
  }
  const bool finalises = is_kind_of(name, ".fini_array") || is_kind_of(name, ".dtors");
  return finalises ? SectionRole::finalisers : SectionRole::data;
}

Kind kind_of(std::string_view name, std::string_view flags) {
  if (flags.contains('T')) return Kind::thread_variable;
  const bool writable =
      flags.contains('w') && !is_kind_of(name, ".data.rel.ro") && !name.contains(".DW.ref.");
  return writable ? Kind::variable : Kind::constant;
}

void check_name(std::string_view name) {
  if (name == ".eh_frame") throw NotUnderstood("it has unwind tables without CFI directives");
  if (name == "__patchable_function_entries" || name == "xray_instr_map" ||
      name == "__mcount_loc") {
    throw NotUnderstood("its code is patched at run time");
  }
}

}  // namespace

Sections::Sections() : current_(find(".text")), previous_(current_) {}

const Section* Sections::find(std::string_view operands) {
  std::string_view name = take_until(operands, ',');
  if (name.starts_with('"')) name = take_name(name);
  std::string_view flags = take_until(operands, ',');
  if (flags.empty()) flags = usual_flags(name);

  std::string_view group;
  for (std::string_view before; !operands.empty();) {
    const std::string_view field = take_until(operands, ',');
    if (field == "comdat") group = before;
    before = field;
  }
  const auto [entry, is_new] = known_.try_emplace({name, group});
  if (is_new) {
    check_name(name);
    entry->second = {name, group, role_of(name, flags), kind_of(name, flags)};
    const bool odd_group = group.empty() && (flags.find_first_of("G?") != std::string_view::npos ||
                                             name.starts_with(".gnu.linkonce."));
    if (odd_group && entry->second.role == SectionRole::code) {
      throw NotUnderstood("it has code in a section group that is not COMDAT");
    }
  }
  return &entry->second;
}

bool Sections::follow(std::string_view directive, std::string_view operands) {
  if (directive == ".section" || directive == ".pushsection") {
    if (directive == ".pushsection") stack_.emplace_back(current_, previous_);
    previous_ = std::exchange(current_, find(operands));
  } else if (directive == ".text" || directive == ".data" || directive == ".bss") {
    if (!operands.empty()) throw NotUnderstood("it uses subsections");
    previous_ = std::exchange(current_, find(directive));
  } else if (directive == ".previous") {
    std::swap(current_, previous_);
  } else if (directive == ".popsection") {
    if (stack_.empty()) throw NotUnderstood("it pops a section that it never pushed");
    std::tie(current_, previous_) = stack_.back();
    stack_.pop_back();
  } else {
    return false;
  }
  return true;
}

std::uint32_t priority_of(const Section& section) {
  constexpr std::uint32_t usual_priority = 65536;
  if (section.name == ".preinit_array") return 0;
  std::string_view suffix = section.name.substr(section.name.rfind('.') + 1);
  return is_numbered(suffix, "") ? take_number(suffix) : usual_priority;
}

}  // namespace paretest::instrument
