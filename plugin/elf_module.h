// Reads an executable or library as the dynamic linker left it in memory.

#pragma once

#include <elf.h>
#include <link.h>

#include "counter_layout.h"
#include "system.h"

namespace paretest {
namespace recorder {
namespace {

struct Range {
  uintptr_t begin;
  uintptr_t end;

  bool contains(uintptr_t address) const { return address >= begin && address < end; }
  size_t size() const { return end - begin; }
};

inline uintptr_t page_floor(uintptr_t address) {
  return address & ~(counter_layout::page_bytes - 1);
}

struct Relocations {
  const Elf64_Rela* first;
  size_t count;

  const Elf64_Rela* begin() const { return first; }
  const Elf64_Rela* end() const { return first + count; }
};

class ElfModule {
 public:
  explicit ElfModule(const dl_phdr_info& info)
      : base_(info.dlpi_addr), segments_(info.dlpi_phdr), segment_count_(info.dlpi_phnum) {
    for (const Elf64_Phdr& segment : *this) {
      if (segment.p_type == PT_DYNAMIC) read_dynamic(at<Elf64_Dyn>(segment.p_vaddr));
    }
  }

  const Elf64_Phdr* begin() const { return segments_; }
  const Elf64_Phdr* end() const { return segments_ + segment_count_; }
  uintptr_t base() const { return base_; }
  Range range_of(const Elf64_Phdr& segment) const {
    return {base_ + segment.p_vaddr, base_ + segment.p_vaddr + segment.p_memsz};
  }

  const Elf64_Phdr* find_segment(uint32_t type) const {
    for (const Elf64_Phdr& segment : *this) {
      if (segment.p_type == type) return &segment;
    }
    return nullptr;
  }

  /// Whether `address` lies in one of its segments that has all of `flags`.
  bool holds(uintptr_t address, uint32_t flags) const {
    for (const Elf64_Phdr& segment : *this) {
      if (segment.p_type == PT_LOAD && range_of(segment).contains(address)) {
        return (segment.p_flags & flags) == flags;
      }
    }
    return false;
  }

  /// The pages that the dynamic linker made read-only after relocating them.
  Range sealed_pages() const {
    const Elf64_Phdr* segment = find_segment(PT_GNU_RELRO);
    if (segment == nullptr) return {0, 0};
    return {page_floor(range_of(*segment).begin), page_floor(range_of(*segment).end)};
  }

  /// The note of an instrumented module, or null.
  const counter_layout::NoteDescriptor* find_note() const {
    for (const Elf64_Phdr& segment : *this) {
      if (segment.p_type != PT_NOTE) continue;
      // Notes are padded to 4 bytes even where mold declares 8 for their segment.
      const uintptr_t mask = 3;
      const Range notes = range_of(segment);
      for (uintptr_t next = notes.begin; next + sizeof(Elf64_Nhdr) <= notes.end;) {
        const Elf64_Nhdr& note = *reinterpret_cast<const Elf64_Nhdr*>(next);
        const uintptr_t name = next + sizeof note;
        const uintptr_t descriptor = (name + note.n_namesz + mask) & ~mask;
        if (note.n_type == counter_layout::note_type &&
            note.n_namesz == sizeof counter_layout::note_name &&
            same_text(reinterpret_cast<const char*>(name), counter_layout::note_name)) {
          return reinterpret_cast<const counter_layout::NoteDescriptor*>(descriptor);
        }
        next = (descriptor + note.n_descsz + mask) & ~mask;
      }
    }
    return nullptr;
  }

  /// Lane 0 of its counters. Starts at 0 if it has none, or none that this recorder can use.
  Range counters() const {
    const counter_layout::NoteDescriptor* note = find_note();
    if (note == nullptr || note->version != counter_layout::format_version) return {0, 0};
    const Range lane = {target_of(note->begin_offset), target_of(note->pad_offset)};
    const bool usable = lane.begin <= lane.end && page_floor(lane.begin) == lane.begin &&
                        page_floor(lane.end) == lane.end && holds(lane.begin, PF_W) &&
                        holds(lane.end + counter_layout::pad_bytes - 1, PF_W);
    return usable ? lane : Range{0, 0};
  }

  Relocations data_relocations() const { return data_relocations_; }
  Relocations call_relocations() const { return call_relocations_; }

  /// The name of the symbol that `relocation` takes from another module, or null.
  const char* imported_name(const Elf64_Rela& relocation) const {
    const uint64_t index = ELF64_R_SYM(relocation.r_info);
    if (index == 0 || symbols_[index].st_shndx != SHN_UNDEF) return nullptr;
    return names_ + symbols_[index].st_name;
  }

  bool imports(const char* name) const {
    const Relocations tables[] = {call_relocations_, data_relocations_};
    for (const Relocations& table : tables) {
      for (const Elf64_Rela& relocation : table) {
        const char* imported = imported_name(relocation);
        if (imported != nullptr && same_text(imported, name)) return true;
      }
    }
    return false;
  }

  /// The address of the function that it exports as `name`, in its default version if it has
  /// several, or 0. Unlike dlsym, this takes no lock, never allocates, leaves dlerror alone and
  /// does not take an executable's PLT entry for a definition.
  uintptr_t find_function(const char* name) const {
    const Range indexes = candidates(name);
    uintptr_t found = 0;
    for (size_t i = indexes.begin; i < indexes.end; ++i) {
      const Elf64_Sym& symbol = symbols_[i];
      if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol.st_info) != STT_FUNC ||
          !same_text(names_ + symbol.st_name, name)) {
        continue;
      }
      const bool is_old_version = versions_ != nullptr && (versions_[i] & 0x8000) != 0;
      if (found == 0 || !is_old_version) found = base_ + symbol.st_value;
    }
    return found;
  }

 private:
  static uintptr_t target_of(const int32_t& offset) {
    return static_cast<uintptr_t>(address_of(&offset) + offset);
  }

  /// The dynamic linker adds the base to most addresses of the dynamic section, but not to all.
  template <class T>
  const T* at(uintptr_t address) const {
    return reinterpret_cast<const T*>(address < base_ ? base_ + address : address);
  }

  void read_dynamic(const Elf64_Dyn* entry) {
    size_t relative_count = 0;
    for (; entry->d_tag != DT_NULL; ++entry) {
      const uintptr_t value = entry->d_un.d_ptr;
      if (entry->d_tag == DT_SYMTAB) symbols_ = at<Elf64_Sym>(value);
      if (entry->d_tag == DT_STRTAB) names_ = at<char>(value);
      if (entry->d_tag == DT_VERSYM) versions_ = at<uint16_t>(value);
      if (entry->d_tag == DT_GNU_HASH) gnu_hash_ = at<uint32_t>(value);
      if (entry->d_tag == DT_HASH) sysv_hash_ = at<uint32_t>(value);
      if (entry->d_tag == DT_RELA) data_relocations_.first = at<Elf64_Rela>(value);
      if (entry->d_tag == DT_RELASZ) data_relocations_.count = value / sizeof(Elf64_Rela);
      if (entry->d_tag == DT_RELACOUNT) relative_count = value;
      if (entry->d_tag == DT_JMPREL) call_relocations_.first = at<Elf64_Rela>(value);
      if (entry->d_tag == DT_PLTRELSZ) call_relocations_.count = value / sizeof(Elf64_Rela);
    }
    // Relative relocations come first, are by far the most, and name no symbol.
    data_relocations_.first += relative_count;
    data_relocations_.count -= relative_count;
  }

  /// The indexes of the symbols that might be called `name`.
  Range candidates(const char* name) const {
    if (gnu_hash_ == nullptr) return {0, sysv_hash_ != nullptr ? sysv_hash_[1] : 0};
    const uint32_t bucket_count = gnu_hash_[0];
    const uint32_t first_hashed = gnu_hash_[1];
    if (bucket_count == 0) return {0, 0};
    uint32_t hash = 5381;
    for (; *name != '\0'; ++name) hash = hash * 33 + static_cast<unsigned char>(*name);
    const uint32_t* buckets = gnu_hash_ + 4 + 2 * gnu_hash_[2];
    const uint32_t* chains = buckets + bucket_count;
    const uint32_t first = buckets[hash % bucket_count];
    if (first == 0) return {0, 0};
    uint32_t last = first;
    bool hash_occurs = false;
    for (;; ++last) {
      const uint32_t link = chains[last - first_hashed];
      hash_occurs = hash_occurs || (link | 1) == (hash | 1);
      if ((link & 1) != 0) break;
    }
    return {first, hash_occurs ? last + 1 : first};
  }

  uintptr_t base_;
  const Elf64_Phdr* segments_;
  size_t segment_count_;
  const Elf64_Sym* symbols_ = nullptr;
  const char* names_ = nullptr;
  const uint16_t* versions_ = nullptr;
  const uint32_t* gnu_hash_ = nullptr;
  const uint32_t* sysv_hash_ = nullptr;
  Relocations data_relocations_ = {nullptr, 0};
  Relocations call_relocations_ = {nullptr, 0};
};

}  // namespace
}  // namespace recorder
}  // namespace paretest
