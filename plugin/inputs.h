// Reports the files that the program touches and the commands that it runs.
//
// This runs inside the program's own calls: in signal handlers, between vfork and exec, on small
// stacks. It takes no lock and leaves no memory behind.

#pragma once

#include <sys/stat.h>

#include "lanes.h"

namespace paretest {
namespace recorder {
namespace {

using spool_format::PathUse;

constexpr char death_test_flag[] = "--gtest_internal_run_death_test=";

/// Hashes of recent reports, to spare the log repeats. Forgetting one costs only a repeat.
uint64_t recent_reports[512];

/// Writes the one record in `out`, unless it was already written during this stretch.
inline void flush_once(Buffer& out) {
  const uint64_t hash = spool_format::mix(out.hash(), load(header->stretch));
  uint64_t& slot = recent_reports[hash % (sizeof recent_reports / sizeof hash)];
  if (__atomic_load_n(&slot, __ATOMIC_RELAXED) == hash) return;
  __atomic_store_n(&slot, hash, __ATOMIC_RELAXED);
  flush(out);
}

/// What a static's initialiser did unseen concerns every case that uses the static.
inline void report_unseen(const char* reason, const char* detail = "") {
  Scratch out;
  add_unknown(out, is_in_static() ? Scope::process : Scope::stretch, reason, detail);
  flush_once(out);
}

/// Reading a source of chance is reported, since the test may then take any path.
inline bool is_kernel_path(const char* path) {
  if (after_prefix(path, "/dev/urandom") != nullptr ||
      after_prefix(path, "/dev/random") != nullptr) {
    return false;
  }
  return after_prefix(path, "/proc/") != nullptr || after_prefix(path, "/sys/") != nullptr ||
         (after_prefix(path, "/dev/") != nullptr && after_prefix(path, "/dev/shm/") == nullptr);
}

/// `path` is taken from the open folder `folder` if it is relative.
inline void report_path(PathUse use, long folder, const char* path) {
  if (path == nullptr || *path == '\0') return;
  Scratch out;
  {
    const RecordScope record(out, Record::path);
    out.number(static_cast<uint64_t>(use));
    out.number(is_in_static() ? 1 : 0);
    const size_t start = out.size();
    if (!add_absolute_path(out, path, folder)) {
      return report_unseen("it uses a path whose folder cannot be named: ", path);
    }
    if (is_kernel_path(out.c_str() + start)) return;
  }
  flush_once(out);
}

inline void report_failure(long folder, const char* path, int error) {
  report_path(error == ENOENT || error == ENOTDIR ? PathUse::miss : PathUse::probe, folder, path);
}

/// Whether only a look beforehand can tell if an open with these flags creates the file.
inline bool may_keep_or_create(int flags) {
  return (flags & (O_CREAT | O_EXCL | O_TRUNC)) == O_CREAT;
}

/// Reports what a successful open means for the file.
inline void report_open(long folder, const char* path, int flags, bool existed) {
  if ((flags & O_TMPFILE) == O_TMPFILE) return;
  if (!existed || (flags & O_TRUNC) != 0 || (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL)) {
    report_path(PathUse::write, folder, path);
  } else if ((flags & (O_DIRECTORY | O_PATH)) != 0) {
    report_path(PathUse::probe, folder, path);
  } else if ((flags & O_ACCMODE) != O_WRONLY || (flags & O_CREAT) == 0) {
    // Only adding to a file that need not exist, such as a log, depends on nothing.
    report_path(PathUse::read, folder, path);
  }
}

inline int flags_of_mode(const char* mode) {
  if (mode == nullptr) return O_RDONLY;
  int flags = *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
  for (; *mode != '\0' && *mode != ','; ++mode) {
    if (*mode == '+') flags = (flags & ~O_ACCMODE) | O_RDWR;
  }
  return flags;
}

/// The program made a symbolic link, which may be gone by the time that its reads are looked up.
inline void report_link(long folder, const char* link) {
  Scratch path;
  if (!add_absolute_path(path, link, folder)) return;
  const File target(path.c_str(), O_PATH);
  struct stat status;
  if (call_kernel(SYS_fstat, target.descriptor(), address_of(&status)) != 0) return;
  path.resize(0);
  if (S_ISDIR(status.st_mode) || !add_descriptor_path(path, target.descriptor())) {
    return report_unseen("it makes a link to a folder: ", link);
  }
  report_path(PathUse::read, AT_FDCWD, path.c_str());
}

/// Adds the file that execvp would run, or `program` itself if there is none.
inline void add_program_on_path(Buffer& out, const char* program) {
  char* const* variable = find_by_prefix(environ, "PATH=");
  const char* next = variable != nullptr ? *variable + sizeof "PATH" : "/bin:/usr/bin";
  for (;; ++next) {
    const char* folder = next;
    while (*next != '\0' && *next != ':') ++next;
    out.resize(0);
    if (*folder != '/' && add_location(out, nullptr)) out.add("/");
    out.add(folder, static_cast<size_t>(next - folder));
    out.add("/");
    out.add(program);
    if (is_accessible(out.c_str(), X_OK)) return;
    if (*next == '\0') break;
  }
  out.resize(0);
  out.add(program);
}

/// `arguments` is a null-terminated argv, whose first item is not reported.
inline void report_command(const char* program, char* const* arguments, bool searches_path) {
  if (program == nullptr) return;
  if (find_by_prefix(arguments, death_test_flag) != nullptr) {
    __atomic_fetch_add(&header->awaited_guests, 1, __ATOMIC_SEQ_CST);
    return;
  }
  Scratch out;
  {
    const RecordScope record(out, Record::command);
    out.number(is_in_static() ? 1 : 0);
    Scratch path;
    if (!add_location(path, nullptr)) {
      return report_unseen("it runs a program from a folder that cannot be named: ", program);
    }
    out.text(path.data(), path.size());
    path.resize(0);
    if (same_text(program, "/proc/self/exe")) {
      add_location(path, program);
    } else if (searches_path && !has_slash(program)) {
      add_program_on_path(path, program);
    } else {
      add_absolute_path(path, program);
    }
    out.text(path.data(), path.size());
    if (arguments != nullptr && *arguments != nullptr) {
      while (*++arguments != nullptr) out.text(*arguments);
    }
  }
  flush_once(out);
}

inline void report_shell_command(const char* command) {
  if (command == nullptr) return;
  const char* const arguments[] = {"sh", "-c", command, nullptr};
  report_command("/bin/sh", const_cast<char* const*>(arguments), false);
}

}  // namespace
}  // namespace recorder
}  // namespace paretest
