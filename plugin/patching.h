// Installs the hooks, by rewriting the words through which a module reaches watched functions.

#pragma once

#include "hooks.h"

namespace paretest {
namespace recorder {
namespace {

/// The modules that the program started with, in the order in which symbols are looked up. The
/// executable is the first. They are never unloaded.
struct StartupModules {
  Buffer storage;

  const ElfModule* begin() { return static_cast<ElfModule*>(static_cast<void*>(storage.data())); }
  const ElfModule* end() { return begin() + storage.size() / sizeof(ElfModule); }
  const ElfModule& executable() { return *begin(); }
} startup_modules;

/// Whether the executable defines each watched function itself, so that no import leads to it.
bool is_defined_by_executable[watched_count];

/// An open-addressed table of positions in `watched`, each plus one.
uint8_t watched_by_name[512];
static_assert(watched_count < 255, "positions must fit in a byte");

/// The place of `name` in that table, or else the free one where it belongs.
inline uint8_t& place_of(const char* name) {
  size_t place = spool_format::hash_bytes(name, length_of(name));
  for (;; ++place) {
    uint8_t& entry = watched_by_name[place % sizeof watched_by_name];
    if (entry == 0 || same_text(name, watched[entry - 1].name)) return entry;
  }
}

inline void index_watched_names() {
  for (size_t i = 0; i < watched_count; ++i)
    place_of(watched[i].name) = static_cast<uint8_t>(i + 1);
}

/// watched_count if `name` is null or is not watched.
inline size_t watched_index(const char* name) {
  const bool is_mangled = name != nullptr && name[0] == '_' && name[1] == 'Z';
  const size_t entry = name == nullptr || is_mangled ? 0 : place_of(name);
  return entry == 0 ? watched_count : entry - 1;
}

/// Whether a call that goes unseen could hide an input. The others only sharpen the counts.
inline bool reveals_inputs(Action action) {
  return action <= Action::unseen;
}

/// Finds the definition in the libraries that the hook will call. Returns whether there is one.
inline bool find_target(size_t index) {
  const ElfModule* module = startup_modules.begin() + 1;
  for (; hook_targets[index] == 0 && module < startup_modules.end(); ++module) {
    hook_targets[index] = module->find_function(watched[index].name);
  }
  return hook_targets[index] != 0 &&
         (index >= to_vector_form || find_target(index + to_vector_form));
}

/// Writes words of one module, lifting the protection of its sealed pages for as long as it must.
class Patcher {
 public:
  explicit Patcher(const ElfModule& module) : module_(module), sealed_(module.sealed_pages()) {}
  Patcher(const Patcher&) = delete;
  Patcher& operator=(const Patcher&) = delete;
  ~Patcher() {
    if (is_unsealed_) protect(PROT_READ);
  }

  bool write(uintptr_t slot, uintptr_t value) {
    if (!module_.holds(slot, PF_W) || slot % sizeof value != 0) return false;
    if (sealed_.contains(slot) && !is_unsealed_) {
      is_unsealed_ = protect(PROT_READ | PROT_WRITE);
      if (!is_unsealed_) return false;
    }
    __atomic_store_n(reinterpret_cast<uintptr_t*>(slot), value, __ATOMIC_RELEASE);
    return true;
  }

 private:
  bool protect(int protection) const {
    return call_kernel(SYS_mprotect, static_cast<long>(sealed_.begin),
                       static_cast<long>(sealed_.size()), protection) == 0;
  }

  const ElfModule& module_;
  Range sealed_;
  bool is_unsealed_ = false;
};

/// Returns whether calls through this relocation are now seen, or need not be.
inline bool patch_import(const ElfModule& module, const Elf64_Rela& relocation, Patcher* patcher) {
  const size_t index = watched_index(module.imported_name(relocation));
  if (index == watched_count || is_defined_by_executable[index] || !find_target(index)) return true;
  const ElfModule& executable = startup_modules.executable();
  const Action action = watched[index].action;
  // dlopen searches the run path of its caller, and a hook's caller is always the executable.
  if (action == Action::load && module.begin() != executable.begin()) return true;

  const uintptr_t slot = module.base() + relocation.r_offset;
  uintptr_t value = 0;
  __builtin_memcpy(&value, reinterpret_cast<const void*>(slot), sizeof value);
  const bool is_call = ELF64_R_TYPE(relocation.r_info) == R_X86_64_JUMP_SLOT;
  // An address in the executable is the hook, or a PLT entry that stands for the function in a
  // program that is not position-independent. That entry leads through a slot of its own.
  if (value == hook_address(index) || (!is_call && executable.holds(value, PF_X))) return true;
  const bool is_unbound = is_call && module.holds(value, PF_X);
  const bool patched = patcher != nullptr && (value == hook_targets[index] || is_unbound) &&
                       patcher->write(slot, hook_address(index));
  return patched || !(reveals_inputs(action) || action >= Action::guard_begin);
}

/// Hooks the imports of a relocated module; with `only_look`, changes nothing. Returns whether all
/// of its calls that could reveal an input or guard a static are seen.
inline bool patch_module(const ElfModule& module, bool only_look) {
  Patcher patcher(module);
  bool complete = true;
  const Relocations tables[] = {module.data_relocations(), module.call_relocations()};
  for (const Relocations& table : tables) {
    for (const Elf64_Rela& relocation : table) {
      complete = patch_import(module, relocation, only_look ? nullptr : &patcher) && complete;
    }
  }
  return complete;
}

/// Redirects the words of `page` that hold the target of a function that the executable defines.
inline void patch_forwarders(uintptr_t page, Range targets, bool* forwarded) {
  uintptr_t* words = reinterpret_cast<uintptr_t*>(page);
  for (uintptr_t* word = words; word < words + page_bytes / sizeof *word; ++word) {
    if (!targets.contains(*word) || (word >= hook_targets && word < hook_targets + watched_count)) {
      continue;
    }
    const uintptr_t value = *word;
    // Several names, such as open and open64, may share one address.
    for (size_t index = 0; index < watched_count; ++index) {
      if (!is_defined_by_executable[index] || hook_targets[index] != value) continue;
      *word = hook_address(index);
      forwarded[index] = true;
    }
  }
}

/// A sanitizer that is linked into the executable defines fopen and the like itself, and forwards
/// to the C library through pointers in its zero-filled data, which it has set by now. The hooks go
/// there. A program's own stand-in has no such pointer yet, so what it opens cannot be known.
inline void patch_own_definitions(Buffer& out) {
  const ElfModule& executable = startup_modules.executable();
  Range targets = {UINTPTR_MAX, 0};
  for (size_t index = 0; index < watched_count; ++index) {
    is_defined_by_executable[index] = executable.find_function(watched[index].name) != 0;
    if (!is_defined_by_executable[index] || !find_target(index)) continue;
    if (hook_targets[index] < targets.begin) targets.begin = hook_targets[index];
    if (hook_targets[index] >= targets.end) targets.end = hook_targets[index] + 1;
  }
  if (targets.end == 0) return;

  static bool forwarded[watched_count];
  for (const Elf64_Phdr& segment : executable) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    const Range whole = executable.range_of(segment);
    const Range zeroed = {page_floor(whole.begin + segment.p_filesz + page_bytes - 1),
                          page_floor(whole.end + page_bytes - 1)};
    Scratch marks;
    if (zeroed.begin >= zeroed.end || marks.reserve(zeroed.size() / page_bytes) == nullptr)
      continue;
    mark_resident_pages(zeroed, false, marks.data());
    for (size_t page = 0; page < zeroed.size() / page_bytes; ++page) {
      if ((marks.data()[page] & 1) == 0) continue;
      patch_forwarders(zeroed.begin + page * page_bytes, targets, forwarded);
    }
  }
  for (size_t index = 0; index < watched_count; ++index) {
    if (is_defined_by_executable[index] && hook_targets[index] != 0 && !forwarded[index] &&
        reveals_inputs(watched[index].action)) {
      return add_unknown(out, Scope::process, "the program defines its own ", watched[index].name);
    }
  }
}

}  // namespace
}  // namespace recorder
}  // namespace paretest
