// Finds the program's modules, at start-up and whenever a library is loaded: reports each one,
// gives its counters a place, and hooks its calls.

#pragma once

#include <sys/auxv.h>

#include "patching.h"

namespace paretest {
namespace recorder {
namespace {

/// After start-up, only touched within dl_iterate_phdr, whose lock admits one thread at a time.
struct Modules {
  bool watching;
  unsigned long long loads;  ///< The dynamic linker's count when the modules were last walked.
  Buffer reported_keys;
} modules;

inline bool is_vdso(const ElfModule& module) {
  const Elf64_Phdr* first = module.find_segment(PT_LOAD);
  const int saved_errno = errno;
  const uintptr_t vdso = getauxval(AT_SYSINFO_EHDR);
  errno = saved_errno;
  return first != nullptr && module.range_of(*first).begin == vdso;
}

inline bool is_first_report(uint64_t key) {
  const void* keys = modules.reported_keys.data();
  for (size_t i = 0; i < modules.reported_keys.size() / sizeof key; ++i) {
    if (static_cast<const uint64_t*>(keys)[i] == key) return false;
  }
  modules.reported_keys.word(key);
  return true;
}

/// A library with a C++ runtime of its own linked in takes its guards where no hook can go. Its
/// symbols may be hidden, but that runtime's guards wait through the C library's `syscall`.
inline bool may_hide_statics(const ElfModule& library) {
  return !library.imports("__cxa_guard_acquire") && library.imports("syscall");
}

/// Reports a module unless that was done, and returns the key that stands for it in the log.
/// The executable's `name` is empty.
inline uint64_t report_module(Buffer& out, const ElfModule& module, const char* name) {
  Scratch path;
  if (!(*name == '\0' ? add_location(path, "/proc/self/exe") : add_absolute_path(path, name))) {
    add_unknown(out, Scope::process, "the file of one of its modules cannot be found");
  }
  const bool instrumented = module.counters().begin != 0;
  uint64_t modified_ns = 0;
  struct stat status;
  if (instrumented && call_kernel(SYS_stat, address_of(path.c_str()), address_of(&status)) == 0) {
    modified_ns = static_cast<uint64_t>(status.st_mtim.tv_sec) * 1000000000 +
                  static_cast<uint64_t>(status.st_mtim.tv_nsec);
  }
  const uint64_t key = spool_format::mix(path.hash(), modified_ns) | 1;
  if (!is_first_report(key)) return key;
  if (!instrumented && module.find_note() != nullptr) {
    add_unknown(out, Scope::process, "the counters are not laid out as expected in ", path.c_str());
  }
  if (instrumented && *name != '\0' && may_hide_statics(module)) add_statics_booked(out, false);
  const RecordScope record(out, Record::module);
  out.word(key);
  out.number(instrumented ? 1 : 0);
  out.number(modified_ns);
  out.text(path.data(), path.size());
  return key;
}

inline int list_startup_module(dl_phdr_info* info, size_t, void*) {
  modules.loads = info->dlpi_adds;
  const ElfModule module(*info);
  if (!is_vdso(module)) {
    startup_modules.storage.add(reinterpret_cast<const char*>(&module), sizeof module);
  }
  return 0;
}

inline int adopt_startup_module(dl_phdr_info* info, size_t, void* records) {
  Buffer& out = *static_cast<Buffer*>(records);
  const ElfModule module(*info);
  if (is_vdso(module)) return 0;
  const uint64_t key = report_module(out, module, info->dlpi_name);
  const Range lane = module.counters();
  if (lane.size() > 0 && counters.storage == Storage::file) {
    attach_counters(out, key, lane);
  } else if (lane.size() > 0) {
    const CounterRegion* region = add_region(key, lane.size());
    if (region == nullptr) note_lost_data();
    if (region != nullptr) counters.views[region - header->regions] = as_pointer<char>(lane.begin);
  }
  if (modules.watching && !patch_module(module, false)) {
    add_unknown(out, Scope::process, "calls cannot be watched in ", info->dlpi_name);
  }
  return 0;
}

/// Runs before any constructor. A program with no counters is left entirely alone.
inline void adopt_startup_modules(Buffer& out) {
  dl_iterate_phdr(list_startup_module, nullptr);
  if (startup_modules.storage.failed()) return note_lost_data();
  uint64_t largest = 0;
  for (const ElfModule& module : startup_modules) {
    if (module.counters().size() > largest) largest = module.counters().size();
  }
  if (counters.storage == Storage::own_memory) {
    header->magic = spool_format::counter_file_magic;
    header->stride = largest > min_stride ? largest : min_stride;
    header->file_bytes = spool_format::counter_header_bytes;
    header->used_lanes = 1U << main_lane;
  }
  if (largest == 0) {
    add_unknown(out, Scope::process, "the program is not instrumented");
  } else if (startup_modules.executable().find_segment(PT_INTERP) == nullptr) {
    add_unknown(out, Scope::process, "the program is linked statically, which hides what it reads");
  } else {
    modules.watching = true;
    index_watched_names();
    patch_own_definitions(out);
  }
  if (largest > 0) set_up_lanes();
  dl_iterate_phdr(adopt_startup_module, &out);
  if (modules.watching && counters.storage == Storage::own_memory) {
    begin_startup(startup_modules.executable().counters());
  }
}

struct Walk {
  bool before_constructors;
  bool begun;
};

inline bool is_startup_module(const dl_phdr_info& info) {
  for (const ElfModule& module : startup_modules) {
    if (module.begin() == info.dlpi_phdr) return true;
  }
  return false;
}

inline void adopt_later_counters(Buffer& out, const ElfModule& module, const char* name) {
  const uint64_t key = report_module(out, module, name);
  flush(out);  // Before any drain, in any process, can name the module.
  if (module.counters().size() > header->stride) {
    add_statics_booked(out, false);
    if (!close_lanes()) {
      add_unknown(out, Scope::process, "threads were running when it loaded the large library ",
                  name);
    }
  }
  end_startup(out);
  attach_counters(out, key, module.counters());
}

inline int adopt_later_module(dl_phdr_info* info, size_t, void* state) {
  Walk& walk = *static_cast<Walk*>(state);
  if (!walk.begun && info->dlpi_adds == modules.loads) return 1;
  walk.begun = true;
  // Only a walk before the constructors can hook, so no other may tell it that nothing is new.
  if (walk.before_constructors) modules.loads = info->dlpi_adds;
  if (is_startup_module(*info)) return 0;
  const ElfModule module(*info);
  if (is_vdso(module)) return 0;

  Scratch out;
  const Range lane = module.counters();
  if (lane.size() == 0) {
    report_module(out, module, info->dlpi_name);
  } else if (attached_mark(lane) == 0) {
    adopt_later_counters(out, module, info->dlpi_name);
  }
  // At any other time, another thread might still be relocating the module.
  if (!patch_module(module, !walk.before_constructors)) {
    add_unknown(out, Scope::process, "calls cannot be watched in ", info->dlpi_name);
  }
  flush(out);
  return 0;
}

inline void adopt_new_modules(bool before_their_constructors) {
  if (!modules.watching) return;
  Walk walk = {before_their_constructors, false};
  dl_iterate_phdr(adopt_later_module, &walk);
}

}  // namespace
}  // namespace recorder
}  // namespace paretest

/// The start files of every shared library call this profiling hook, if the program has one, after
/// the library is relocated and before its constructors run. That is the moment to adopt it,
/// whoever called dlopen. The definition is weak, so that with -pg the profiler's own is used.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((weak, visibility("default"))) void __gmon_start__();
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void __gmon_start__() {
  paretest::recorder::adopt_new_modules(true);
}
