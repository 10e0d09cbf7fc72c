#include "program/elf_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstring>

#include "../../plugin/counter_layout.h"
#include "support/user_error.h"

namespace paretest {
namespace {

struct ElfSection {
  Elf_Scn* handle;
  GElf_Shdr header;
};

std::vector<ElfSection> sections_of(Elf* elf, GElf_Word type) {
  std::vector<ElfSection> sections;
  for (Elf_Scn* handle = nullptr; (handle = elf_nextscn(elf, handle)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(handle, &header) != nullptr && header.sh_type == type) {
      sections.push_back({handle, header});
    }
  }
  return sections;
}

std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text == nullptr ? "" : text;
}

/// The range that the notes of one segment give, if any does.
std::optional<CounterRange> find_range(Elf_Data* notes, std::uint64_t address) {
  using counter_layout::NoteDescriptor;
  const char* bytes = static_cast<const char*>(notes->d_buf);
  GElf_Nhdr note;
  std::size_t name_at = 0;
  std::size_t at = 0;
  for (std::size_t next = 0; (next = gelf_getnote(notes, next, &note, &name_at, &at)) != 0;) {
    const std::string_view name(counter_layout::note_name, sizeof counter_layout::note_name);
    if (note.n_type != counter_layout::note_type || note.n_descsz != sizeof(NoteDescriptor) ||
        std::string_view(bytes + name_at, note.n_namesz) != name) {
      continue;
    }
    NoteDescriptor offsets;
    std::memcpy(&offsets, bytes + at, sizeof offsets);
    return CounterRange{
        address + at + offsetof(NoteDescriptor, begin_offset) + offsets.begin_offset,
        address + at + offsetof(NoteDescriptor, pad_offset) + offsets.pad_offset};
  }
  return std::nullopt;
}

}  // namespace

ElfFile::ElfFile(const fs::path& path) : elf_(nullptr, elf_end) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) {
    throw UserError{ExitCode::bad_input,
                    fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)),
                    "build the project again"};
  }
  elf_version(EV_CURRENT);
  elf_.reset(elf_begin(descriptor, ELF_C_READ_MMAP, nullptr));
  const bool is_elf = elf_kind(handle()) == ELF_K_ELF && elf_cntl(handle(), ELF_C_FDREAD) == 0;
  close(descriptor);
  if (!is_elf) {
    throw UserError{ExitCode::bad_input,
                    fmt::format("{} is not an ELF program or library", path.string()),
                    "build the project again"};
  }
}

std::optional<std::string_view> ElfFile::section(std::string_view name) const {
  std::size_t names = 0;
  if (elf_getshdrstrndx(handle(), &names) != 0) return std::nullopt;
  for (const ElfSection& section : sections_of(handle(), SHT_PROGBITS)) {
    if (string_at(handle(), names, section.header.sh_name) != name) continue;
    const Elf_Data* data = elf_rawdata(section.handle, nullptr);
    if (data != nullptr) return std::string_view(static_cast<char*>(data->d_buf), data->d_size);
  }
  return std::nullopt;
}

std::optional<CounterRange> ElfFile::counters() const {
  GElf_Phdr segment;
  for (int index = 0; gelf_getphdr(handle(), index, &segment) != nullptr; ++index) {
    if (segment.p_type != PT_NOTE) continue;
    // Notes are padded to 4 bytes even where mold declares 8 for their segment.
    Elf_Data* notes =
        elf_getdata_rawchunk(handle(), segment.p_offset, segment.p_filesz, ELF_T_NHDR);
    if (notes == nullptr) continue;
    if (const auto range = find_range(notes, segment.p_vaddr)) return range;
  }
  return std::nullopt;
}

std::vector<std::string> ElfFile::dynamic_strings(std::int64_t tag) const {
  std::vector<std::string> strings;
  for (const ElfSection& section : sections_of(handle(), SHT_DYNAMIC)) {
    Elf_Data* data = elf_getdata(section.handle, nullptr);
    GElf_Dyn entry;
    for (int index = 0; gelf_getdyn(data, index, &entry) != nullptr; ++index) {
      if (entry.d_tag != tag) continue;
      strings.emplace_back(string_at(handle(), section.header.sh_link, entry.d_un.d_val));
    }
  }
  return strings;
}

std::vector<ElfSymbol> ElfFile::symbols() const {
  std::vector<ElfSymbol> symbols;
  for (const GElf_Word type : {SHT_SYMTAB, SHT_DYNSYM}) {
    for (const ElfSection& section : sections_of(handle(), type)) {
      Elf_Data* data = elf_getdata(section.handle, nullptr);
      GElf_Sym symbol;
      for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
        if (symbol.st_shndx == SHN_UNDEF) continue;
        symbols.push_back({string_at(handle(), section.header.sh_link, symbol.st_name),
                           symbol.st_value, GELF_ST_TYPE(symbol.st_info) == STT_OBJECT});
      }
    }
  }
  return symbols;
}

}  // namespace paretest
