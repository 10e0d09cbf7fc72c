#include "program/constness.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <unordered_set>
#include <vector>

namespace paretest {
namespace {

std::optional<Dwarf_Die> type_of(Dwarf_Die entry) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) == nullptr) {
    return std::nullopt;
  }
  return type;
}

std::string_view name_of(Dwarf_Die entry) {
  const char* name = dwarf_diename(&entry);
  return name == nullptr ? "" : name;
}

std::vector<Dwarf_Die> children_of(Dwarf_Die entry) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int end = dwarf_child(&entry, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    children.push_back(child);
  }
  return children;
}

std::optional<std::uint64_t> address_of(Dwarf_Die variable) {
  Dwarf_Attribute location;
  Dwarf_Op* steps = nullptr;
  std::size_t size = 0;
  if (dwarf_attr(&variable, DW_AT_location, &location) == nullptr ||
      dwarf_whatform(&location) != DW_FORM_exprloc ||
      dwarf_getlocation(&location, &steps, &size) != 0 || size != 1) {
    return std::nullopt;
  }
  if (steps->atom == DW_OP_addr) return steps->number;
  Dwarf_Attribute indexed;
  Dwarf_Addr address = 0;
  if (steps->atom == DW_OP_addrx && dwarf_getlocation_attr(&location, steps, &indexed) == 0 &&
      dwarf_formaddr(&indexed, &address) == 0) {
    return address;
  }
  return std::nullopt;
}

bool is_number_type(std::optional<Dwarf_Die> type) {
  Dwarf_Die plain;
  if (!type || dwarf_peel_type(&*type, &plain) != 0) return false;
  const int tag = dwarf_tag(&plain);
  if (tag == DW_TAG_array_type) return is_number_type(type_of(plain));
  const std::string_view name = name_of(plain);
  const bool is_atomic = name.starts_with("atomic<") && name.find_first_of("*:") == name.npos;
  return tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type || is_atomic;
}

/// The standard containers point to their elements, but pass their own constness on to them.
bool is_container(std::string_view name) {
  const std::string_view base = name.substr(0, name.find('<'));
  for (const std::string_view container :
       {"basic_string", "vector", "deque", "list", "forward_list", "map", "multimap", "set",
        "multiset", "unordered_map", "unordered_multimap", "unordered_set", "unordered_multiset"}) {
    if (base == container) return true;
  }
  return false;
}

/// DWARF does not show `mutable`, so this reads the declaration, from the end of the one before it.
bool may_be_mutable(Dwarf_Die member, Constness::MutableLines& files) {
  const char* path = dwarf_decl_file(&member);
  int line = 0;
  if (path == nullptr || dwarf_decl_line(&member, &line) != 0) return true;
  // The path is relative to the compiler's folder where ccache has a base directory.
  Dwarf_Die unit;
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(
      dwarf_attr(dwarf_diecu(&member, &unit, nullptr, nullptr), DW_AT_comp_dir, &attribute));
  const auto [file, is_new] = files.try_emplace(fs::path(folder == nullptr ? "" : folder) / path);
  std::vector<bool>& lines = file->second;
  if (is_new) {
    std::ifstream source(file->first);
    bool is_mutable = false;
    for (std::string text; std::getline(source, text);) {
      is_mutable |= text.contains("mutable");
      lines.push_back(is_mutable);
      if (text.ends_with(';')) is_mutable = false;
    }
  }
  return line < 1 || line > std::ssize(lines) || lines[line - 1];
}

/// A tag type, such as `struct Null {}`, has nothing to change.
bool is_empty(Dwarf_Die type) {
  std::vector<Dwarf_Die> parts = children_of(type);
  return dwarf_bytesize(&type) == 1 && std::ranges::none_of(parts, [](Dwarf_Die& part) {
           return dwarf_tag(&part) == DW_TAG_member || dwarf_tag(&part) == DW_TAG_inheritance;
         });
}

/// Decides whether all that a variable holds or points to is const.
class TypeCheck {
 public:
  explicit TypeCheck(Constness::MutableLines& files) : files_(files) {}

  /// `is_const` says that the object of this type is const already.
  bool is_frozen(std::optional<Dwarf_Die> type, bool is_const, int depth = 0) {
    constexpr int deepest_type = 100;
    if (!type || depth > deepest_type) return false;
    switch (dwarf_tag(&*type)) {
      case DW_TAG_const_type:
        return is_frozen(type_of(*type), true, depth + 1);
      case DW_TAG_typedef:
      case DW_TAG_array_type:
        return is_frozen(type_of(*type), is_const, depth + 1);
      case DW_TAG_pointer_type:
        return is_const && is_frozen(type_of(*type), false, depth + 1);
      case DW_TAG_reference_type:
      case DW_TAG_rvalue_reference_type:
        return is_frozen(type_of(*type), false, depth + 1);
      case DW_TAG_subroutine_type:
        return true;
      case DW_TAG_base_type:
      case DW_TAG_enumeration_type:
      case DW_TAG_ptr_to_member_type:
        return is_const;
      case DW_TAG_structure_type:
      case DW_TAG_class_type:
      case DW_TAG_union_type:
        return is_const ? has_frozen_parts(*type, depth + 1) : is_empty(*type);
      default:
        return false;
    }
  }

 private:
  bool has_frozen_parts(Dwarf_Die type, int depth) {
    if (!seen_.insert(dwarf_dieoffset(&type)).second) return true;
    const std::string_view name = name_of(type);
    if (name.starts_with("basic_string<")) return true;
    if (dwarf_hasattr(&type, DW_AT_declaration) != 0) return false;

    const bool holds_arguments = is_container(name);
    for (Dwarf_Die part : children_of(type)) {
      const int tag = dwarf_tag(&part);
      const bool is_member = (tag == DW_TAG_member && dwarf_hasattr(&part, DW_AT_external) == 0 &&
                              dwarf_hasattr(&part, DW_AT_artificial) == 0) ||
                             tag == DW_TAG_inheritance;
      const bool is_held = holds_arguments ? tag == DW_TAG_template_type_parameter : is_member;
      if (!is_held) continue;
      if (tag == DW_TAG_member && may_be_mutable(part, files_)) return false;
      if (!is_frozen(type_of(part), true, depth)) return false;
    }
    return true;
  }

  Constness::MutableLines& files_;
  std::unordered_set<Dwarf_Off> seen_;
};

}  // namespace

Constness::Constness(const ElfFile& elf)
    : dwarf_(dwarf_begin_elf(elf.handle(), DWARF_C_READ, nullptr), dwarf_end) {
  if (!dwarf_) return;
  for (const ElfSymbol& symbol : elf.symbols()) {
    if (symbol.is_variable) addresses_.emplace(symbol.name, symbol.address);
  }
}

void Constness::read_units_named(const std::string& file_name) {
  std::vector<Dwarf_Die> scopes;
  Dwarf_Die unit;
  for (Dwarf_CU* at = nullptr;
       dwarf_get_units(dwarf_.get(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
    if (fs::path(name_of(unit)).filename() == file_name) scopes.push_back(unit);
  }
  while (!scopes.empty()) {
    const Dwarf_Die scope = scopes.back();
    scopes.pop_back();
    for (Dwarf_Die entry : children_of(scope)) {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block) {
        scopes.push_back(entry);
      } else if (const auto address = tag == DW_TAG_variable ? address_of(entry) : std::nullopt) {
        entries_.emplace(*address, dwarf_dieoffset(&entry));
      }
    }
  }
}

bool Constness::has_type(std::string_view symbol, std::string_view source, TypeKind kind) {
  const auto accepts = [&](std::optional<Dwarf_Die> type) {
    if (kind == TypeKind::number) return is_number_type(type);
    return TypeCheck(mutable_lines_).is_frozen(type, kind == TypeKind::leads_only_to_const);
  };
  if (!dwarf_) return false;
  const auto [file_name, is_new] = read_units_.insert(fs::path(source).filename());
  if (is_new) read_units_named(*file_name);

  // Several files may each have a variable of this name. Every one that has been read must agree.
  bool is_found = false;
  const auto [first, last] = addresses_.equal_range(symbol);
  for (auto namesake = first; namesake != last; ++namesake) {
    const auto offset = entries_.find(namesake->second);
    if (offset == entries_.end()) continue;
    Dwarf_Die entry;
    if (dwarf_offdie(dwarf_.get(), offset->second, &entry) == nullptr || !accepts(type_of(entry))) {
      return false;
    }
    is_found = true;
  }
  return is_found;
}

}  // namespace paretest
