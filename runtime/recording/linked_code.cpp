// Linked bytes move whenever anything before them grows, so uninstrumented code is compared as the
// linker receives it: each object's sections before relocation, with the relocations by name.
//
// A section with a __FILE__ text in it is laid out differently in each checkout. Such a section is
// hashed without the roots and without the padding after texts, and a reference into it counts by
// the text that it points at.

#include "recording/linked_code.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <cctype>
#include <memory>
#include <span>

#include "../../plugin/counter_layout.h"
#include "recording/file_digest.h"
#include "recording/symbols.h"
#include "support/text.h"

namespace paretest {
namespace {

using ElfHandle = std::unique_ptr<Elf, decltype(&elf_end)>;

struct Section {
  GElf_Shdr header{};
  std::string_view name;
  std::string_view bytes;
  bool names_a_root = false;

  [[nodiscard]] bool is_loaded() const { return (header.sh_flags & SHF_ALLOC) != 0; }

  /// Members of an archive need not be aligned, so entries are copied out.
  template <typename Entry>
  [[nodiscard]] std::vector<Entry> entries() const {
    std::vector<Entry> result(bytes.size() / sizeof(Entry));
    bytes.copy(reinterpret_cast<char*>(result.data()), result.size() * sizeof(Entry));
    return result;
  }

  [[nodiscard]] std::string_view text_at(std::size_t offset) const {
    const std::string_view rest = bytes.substr(std::min(offset, bytes.size()));
    return rest.substr(0, rest.find('\0'));
  }
};

std::string_view bytes_of(Elf_Scn* section) {
  const Elf_Data* data = elf_rawdata(section, nullptr);
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

std::vector<Section> read_sections(Elf* elf) {
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  std::vector<Section> sections(1);
  for (Elf_Scn* handle = nullptr; (handle = elf_nextscn(elf, handle)) != nullptr;) {
    Section& section = sections.emplace_back();
    gelf_getshdr(handle, &section.header);
    if (const char* name = elf_strptr(elf, names, section.header.sh_name)) section.name = name;
    section.bytes = bytes_of(handle);
  }
  return sections;
}

bool is_instrumented(Elf* object) {
  for (Elf_Scn* handle = nullptr; (handle = elf_nextscn(object, handle)) != nullptr;) {
    GElf_Shdr header;
    const bool is_note = gelf_getshdr(handle, &header) != nullptr && header.sh_type == SHT_NOTE;
    if (is_note && bytes_of(handle).contains(counter_layout::note_name)) return true;
  }
  return false;
}

const Section& section_at(std::span<const Section> sections, std::size_t index) {
  return sections[index < sections.size() ? index : 0];
}

std::string without_padding(std::string_view bytes) {
  std::string result;
  bool after_text = false;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    if (code != 0) after_text = std::isprint(code) != 0 || std::isspace(code) != 0;
    if (code != 0 || !after_text || result.back() != '\0') result.push_back(byte);
  }
  return result;
}

class CodeReader {
 public:
  CodeReader(const Build& build, bool with_symbols) : build_(build), with_symbols_(with_symbols) {}

  void read_file(const fs::path& file) {
    std::error_code error;
    const int descriptor = fs::is_regular_file(file, error) ? open(file.c_str(), O_RDONLY) : -1;
    const ElfHandle elf(elf_begin(descriptor, ELF_C_READ_MMAP, nullptr), elf_end);
    if (elf_kind(elf.get()) == ELF_K_AR) {
      read_archive(descriptor, elf.get());
    } else if (elf_kind(elf.get()) == ELF_K_ELF) {
      read_elf(elf.get());
    } else if (elf) {
      read_other(file, raw_bytes(elf.get()));
    } else if (fs::exists(file, error)) {
      add(content_digest(file));
    }
    if (descriptor >= 0) close(descriptor);
  }

  [[nodiscard]] LinkedCode take() { return std::move(code_); }

 private:
  static std::string_view raw_bytes(Elf* elf) {
    std::size_t size = 0;
    const char* bytes = elf_rawfile(elf, &size);
    return {bytes, size};
  }

  void add(std::uint64_t value) { code_.digest = combine(code_.digest, value); }
  void add(std::string_view bytes) { code_.digest = digest_of(bytes, code_.digest); }

  /// A thin archive holds only the paths of its members, each on a line that ends with a slash.
  void read_other(const fs::path& file, std::string_view bytes) {
    if (!bytes.starts_with("!<thin>\n")) return add(build_.portable(bytes));
    constexpr std::size_t header_size = 60;
    const std::size_t table = bytes.find("//              ");
    if (table == std::string_view::npos || table + header_size > bytes.size()) return add(bytes);
    for (const std::string_view line : split(bytes.substr(table + header_size), '\n')) {
      if (!line.ends_with('/')) break;
      const fs::path member = file.parent_path() / line.substr(0, line.size() - 1);
      if (member.extension() != ".a") read_file(member);
    }
  }

  void read_archive(int descriptor, Elf* archive) {
    for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
      const ElfHandle member(elf_begin(descriptor, command, archive), elf_end);
      if (!member) return add(raw_bytes(archive));
      const Elf_Arhdr* header = elf_getarhdr(member.get());
      if (elf_kind(member.get()) == ELF_K_ELF) {
        read_elf(member.get());
      } else if (header != nullptr && header->ar_name[0] != '/') {  // Not one of the indexes.
        add(raw_bytes(member.get()));
      }
      command = elf_next(member.get());
    }
  }

  void read_elf(Elf* elf) {
    GElf_Ehdr header;
    if (gelf_getclass(elf) != ELFCLASS64 || gelf_getehdr(elf, &header) == nullptr ||
        elf_nextscn(elf, nullptr) == nullptr) {
      return add(raw_bytes(elf));
    }
    if (header.e_type == ET_REL) {
      if (!is_instrumented(elf)) read_object(read_sections(elf));
      return;
    }
    code_.is_shared = true;
    const void* id = nullptr;
    const ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
    add(size > 0 ? std::string_view(static_cast<const char*>(id), size) : raw_bytes(elf));
    if (with_symbols_) note_symbols(read_sections(elf), SHT_DYNSYM);
  }

  void read_object(std::vector<Section> sections) {
    if (with_symbols_) note_symbols(sections, SHT_SYMTAB);
    for (Section& section : sections) {
      if (section.is_loaded() || section.name.contains(".lto")) add_content(section);
    }
    for (const Section& table : sections) {
      if (table.header.sh_type == SHT_SYMTAB) add_references(sections, table);
    }
  }

  void add_content(Section& section) {
    add(section.name);
    if ((section.header.sh_flags & SHF_EXECINSTR) == 0) {
      const std::string portable = build_.portable(section.bytes);
      section.names_a_root = portable != section.bytes;
      if (section.names_a_root) return add(without_padding(portable));
    }
    add(section.header.sh_size);
    add(section.bytes);
  }

  void add_place(const Section& section, std::uint64_t offset) {
    add(section.name);
    if (section.names_a_root) return add(build_.portable(section.text_at(offset)));
    add(offset);
  }

  void add_references(std::span<const Section> sections, const Section& table) {
    const std::vector<Elf64_Sym> symbols = table.entries<Elf64_Sym>();
    const Section& names = section_at(sections, table.header.sh_link);
    for (const Elf64_Sym& symbol : symbols) {
      if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
      add(names.text_at(symbol.st_name));
      add(symbol.st_info);
      add_place(section_at(sections, symbol.st_shndx), symbol.st_value);
    }
    for (const Section& section : sections) {
      if (section.header.sh_type != SHT_RELA) continue;
      if (!section_at(sections, section.header.sh_info).is_loaded()) continue;
      for (const Elf64_Rela& reference : section.entries<Elf64_Rela>()) {
        if (ELF64_R_SYM(reference.r_info) >= symbols.size()) continue;
        const Elf64_Sym& symbol = symbols[ELF64_R_SYM(reference.r_info)];
        const auto type = ELF64_R_TYPE(reference.r_info);
        add(combine(reference.r_offset, type));
        add(names.text_at(symbol.st_name));
        // A relative address counts from the end of its own four bytes.
        add_place(section_at(sections, symbol.st_shndx),
                  symbol.st_value + reference.r_addend + (type == R_X86_64_PC32 ? 4 : 0));
      }
    }
  }

  void note_symbols(std::span<const Section> sections, Elf64_Word table_type) {
    for (const Section& table : sections) {
      if (table.header.sh_type != table_type) continue;
      for (const Elf64_Sym& symbol : table.entries<Elf64_Sym>()) {
        const auto binding = ELF64_ST_BIND(symbol.st_info);
        const std::string_view name =
            section_at(sections, table.header.sh_link).text_at(symbol.st_name);
        // A program's copy of an inline function or a template does the same as the library's.
        const bool is_inline =
            binding == STB_WEAK && symbol.st_shndx != SHN_UNDEF && name.starts_with("_Z");
        if (binding != STB_LOCAL && !is_inline && !belongs_to_standard_library(name) &&
            !belongs_to_googletest(name)) {
          code_.replaceable.emplace_back(name);
        }
      }
    }
  }

  const Build& build_;
  bool with_symbols_;
  LinkedCode code_;
};

}  // namespace

LinkedCode read_linked_code(const fs::path& file, const Build& build, bool with_symbols) {
  elf_version(EV_CURRENT);
  CodeReader reader(build, with_symbols);
  reader.read_file(file);
  return reader.take();
}

}  // namespace paretest
