// The library functions that the recorder watches, and what it does around each.
//
// A hook has no name of its own. It takes the function's place in the tables through which modules
// call each other (see patching.h), and only while recording, so a program's mocks, --wrap options
// and sanitizers link as they always did. Every watched function takes at most six integers or
// pointers, so one signature serves them all.

#pragma once

#include <stdarg.h>

#include "inputs.h"

namespace paretest {
namespace recorder {
namespace {

/// Takes in the libraries that were loaded since it last ran. Defined in modules.h.
inline void adopt_new_modules(bool before_their_constructors);

/// Writes the last records, in the process that runs the cases. Defined in recorder.cpp.
void finish();

enum class Action : uint8_t {
  // These take a path. What follows it is noted where it matters.
  probe,
  open,   ///< Then flags.
  fopen,  ///< Then a mode.
  list,
  create,
  move,  ///< Then a second path, which is created.
  symlink,
  // These run a program.
  exec,       ///< A path, then argv.
  exec_path,  ///< A name to search for, then argv.
  spawn,
  spawn_path,
  exec_list,  ///< execl and its kin, in the order of ExecList.
  shell,
  // The rest.
  list_descriptor,
  unseen,
  load,
  unload,
  quit,
  thread,
  guard_begin,
  guard_end,
};

constexpr uint8_t from_folder = 1;      ///< The argument before the path is a folder's descriptor.
constexpr uint8_t returns_pointer = 2;  ///< Null means failure. Otherwise a negative int does.

struct Watched {
  const char* name;
  Action action;
  uint8_t path_index;
  uint8_t traits;
};

constexpr Watched watched[] = {
    {"execl", Action::exec_list, 0, 0},
    {"execlp", Action::exec_list, 0, 0},
    {"execle", Action::exec_list, 0, 0},
    {"execv", Action::exec, 0, 0},
    {"execvp", Action::exec_path, 0, 0},
    {"execve", Action::exec, 0, 0},
    {"execvpe", Action::exec_path, 0, 0},
    {"posix_spawn", Action::spawn, 1, 0},
    {"posix_spawnp", Action::spawn_path, 1, 0},
    {"posix_spawn_file_actions_addopen", Action::open, 2, 0},
    {"posix_spawn_file_actions_addchdir_np", Action::unseen, 0, 0},
    {"posix_spawn_file_actions_addfchdir_np", Action::unseen, 0, 0},
    {"system", Action::shell, 0, 0},
    {"popen", Action::shell, 0, 0},
    {"fexecve", Action::unseen, 0, 0},
    {"execveat", Action::unseen, 0, 0},
    {"open", Action::open, 0, 0},
    {"open64", Action::open, 0, 0},
    {"__open_2", Action::open, 0, 0},
    {"__open64_2", Action::open, 0, 0},
    {"openat", Action::open, 1, from_folder},
    {"openat64", Action::open, 1, from_folder},
    {"__openat_2", Action::open, 1, from_folder},
    {"__openat64_2", Action::open, 1, from_folder},
    {"fopen", Action::fopen, 0, returns_pointer},
    {"fopen64", Action::fopen, 0, returns_pointer},
    {"freopen", Action::fopen, 0, returns_pointer},
    {"freopen64", Action::fopen, 0, returns_pointer},
    {"stat", Action::probe, 0, 0},
    {"stat64", Action::probe, 0, 0},
    {"lstat", Action::probe, 0, 0},
    {"lstat64", Action::probe, 0, 0},
    {"fstatat", Action::probe, 1, from_folder},
    {"fstatat64", Action::probe, 1, from_folder},
    {"statx", Action::probe, 1, from_folder},
    {"__xstat", Action::probe, 1, 0},
    {"__xstat64", Action::probe, 1, 0},
    {"__lxstat", Action::probe, 1, 0},
    {"__lxstat64", Action::probe, 1, 0},
    {"__fxstatat", Action::probe, 2, from_folder},
    {"__fxstatat64", Action::probe, 2, from_folder},
    {"access", Action::probe, 0, 0},
    {"chdir", Action::probe, 0, 0},
    {"eaccess", Action::probe, 0, 0},
    {"euidaccess", Action::probe, 0, 0},
    {"faccessat", Action::probe, 1, from_folder},
    {"readlink", Action::probe, 0, 0},
    {"readlinkat", Action::probe, 1, from_folder},
    {"__readlink_chk", Action::probe, 0, 0},
    {"realpath", Action::probe, 0, returns_pointer},
    {"__realpath_chk", Action::probe, 0, returns_pointer},
    {"canonicalize_file_name", Action::probe, 0, returns_pointer},
    {"opendir", Action::list, 0, returns_pointer},
    {"scandir", Action::list, 0, 0},
    {"scandir64", Action::list, 0, 0},
    {"scandirat", Action::list, 1, from_folder},
    {"scandirat64", Action::list, 1, from_folder},
    {"fdopendir", Action::list_descriptor, 0, returns_pointer},
    {"glob", Action::unseen, 0, 0},
    {"glob64", Action::unseen, 0, 0},
    {"wordexp", Action::unseen, 0, 0},
    {"ftw", Action::unseen, 0, 0},
    {"ftw64", Action::unseen, 0, 0},
    {"nftw", Action::unseen, 0, 0},
    {"nftw64", Action::unseen, 0, 0},
    {"fts_open", Action::unseen, 0, 0},
    {"fts64_open", Action::unseen, 0, 0},
    {"creat", Action::create, 0, 0},
    {"creat64", Action::create, 0, 0},
    {"mkdir", Action::create, 0, 0},
    {"mkdirat", Action::create, 1, from_folder},
    {"mkdtemp", Action::create, 0, returns_pointer},
    {"mkstemp", Action::create, 0, 0},
    {"mkstemp64", Action::create, 0, 0},
    {"mkostemp", Action::create, 0, 0},
    {"mkostemp64", Action::create, 0, 0},
    {"mkstemps", Action::create, 0, 0},
    {"mkstemps64", Action::create, 0, 0},
    {"rename", Action::move, 0, 0},
    {"renameat", Action::move, 1, from_folder},
    {"renameat2", Action::move, 1, from_folder},
    {"link", Action::move, 0, 0},
    {"linkat", Action::move, 1, from_folder},
    {"symlink", Action::symlink, 1, 0},
    {"symlinkat", Action::symlink, 2, from_folder},
    {"dlopen", Action::load, 0, returns_pointer},
    {"dlmopen", Action::unseen, 0, 0},
    {"dlclose", Action::unload, 0, 0},
    {"_exit", Action::quit, 0, 0},
    {"_Exit", Action::quit, 0, 0},
    {"pthread_create", Action::thread, 0, 0},
    {"__cxa_guard_acquire", Action::guard_begin, 0, 0},
    {"__cxa_guard_release", Action::guard_end, 0, 0},
    {"__cxa_guard_abort", Action::guard_end, 0, 0},
};
constexpr size_t watched_count = sizeof watched / sizeof watched[0];

/// Positions in `watched`. Each list form is served by the vector form that is three further on.
enum ExecList : size_t { execl_index, execlp_index, execle_index, to_vector_form };

/// The function that each hook stands in for. Set before the hook is installed.
uintptr_t hook_targets[watched_count];

template <class T>
T* as_pointer(long argument) {
  return reinterpret_cast<T*>(argument);
}

inline long call_target(size_t index, const long* arguments) {
  typedef long (*Function)(long, ...);
  return reinterpret_cast<Function>(hook_targets[index])(arguments[0], arguments[1], arguments[2],
                                                         arguments[3], arguments[4], arguments[5]);
}

/// Reports after the call, when the kernel has vouched for the pointers and the outcome is known.
inline void report_path_call(const Watched& function, const long* at, long folder, int flags,
                             bool existed) {
  const bool has_folder = (function.traits & from_folder) != 0;
  const char* path = as_pointer<const char>(at[0]);
  switch (function.action) {
    case Action::open:
    case Action::fopen:
      return report_open(folder, path, flags, existed);
    case Action::list:
      return report_path(PathUse::list, folder, path);
    case Action::create:
      return report_path(PathUse::write, folder, path);
    case Action::move:
      report_path(PathUse::read, folder, path);
      return report_path(PathUse::write, has_folder ? static_cast<int>(at[1]) : AT_FDCWD,
                         as_pointer<const char>(at[has_folder ? 2 : 1]));
    case Action::symlink:
      return report_link(folder, path);
    default:
      return report_path(PathUse::probe, folder, path);
  }
}

inline long call_with_path(size_t index, const long* arguments) {
  const Watched& function = watched[index];
  const long* at = arguments + function.path_index;
  const long folder = (function.traits & from_folder) != 0 ? static_cast<int>(at[-1]) : AT_FDCWD;
  int flags = 0;
  if (function.action == Action::open) flags = static_cast<int>(at[1]);
  if (function.action == Action::fopen) flags = flags_of_mode(as_pointer<const char>(at[1]));
  const bool existed =
      !may_keep_or_create(flags) || call_kernel(SYS_faccessat, folder, at[0], F_OK) != -ENOENT;

  const long result = call_target(index, arguments);
  if ((function.traits & returns_pointer) != 0 ? result != 0 : static_cast<int>(result) >= 0) {
    report_path_call(function, at, folder, flags, existed);
  } else if (errno != EFAULT && errno != EBADF) {
    report_failure(folder, as_pointer<const char>(at[0]), errno);
  }
  return result;
}

inline long create_thread(size_t index, long* arguments) {
  ThreadStart* start = prepare_thread(reinterpret_cast<void* (*)(void*)>(arguments[2]),
                                      as_pointer<void>(arguments[3]));
  if (start == nullptr) {
    // The thread stays in the lane that it is born in, which must not be that of the statics.
    const uint32_t lane = own_lanes.current;
    move_to_lane(main_lane);
    const long result = call_target(index, arguments);
    move_to_lane(lane);
    return result;
  }
  arguments[2] = reinterpret_cast<long>(run_thread);
  arguments[3] = address_of(start);
  const long result = call_target(index, arguments);
  if (static_cast<int>(result) != 0) __atomic_store_n(&start->taken, 0, __ATOMIC_RELEASE);
  return result;
}

inline long load_library(size_t index, const long* arguments) {
  const long handle = call_target(index, arguments);
  const char* name = as_pointer<const char>(arguments[0]);
  if (handle != 0) {
    adopt_new_modules(false);
  } else if (name != nullptr && has_slash(name)) {
    report_path(is_accessible(name, F_OK) ? PathUse::read : PathUse::miss, AT_FDCWD, name);
  }
  return handle;
}

__attribute__((noinline)) long dispatch(long a, long b, long c, long d, long e, long f,
                                        size_t index) {
  long arguments[] = {a, b, c, d, e, f};
  const Watched& function = watched[index];
  long result = 0;
  switch (function.action) {
    case Action::exec:
    case Action::exec_path:
      report_command(as_pointer<char>(a), as_pointer<char*>(b), function.action != Action::exec);
      break;
    case Action::spawn:
    case Action::spawn_path:
      report_command(as_pointer<char>(b), as_pointer<char*>(e), function.action != Action::spawn);
      break;
    case Action::shell:
      report_shell_command(as_pointer<char>(a));
      break;
    case Action::unseen:
      report_unseen("its use of files cannot be followed through ", function.name);
      break;
    case Action::unload:
      adopt_new_modules(false);
      break;
    case Action::quit:
      finish();
      break;
    case Action::guard_end:
      leave_static();
      break;
    case Action::guard_begin:
      result = call_target(index, arguments);
      if (static_cast<int>(result) != 0) enter_static();
      return result;
    case Action::list_descriptor:
      result = call_target(index, arguments);
      if (result != 0) report_path(PathUse::list, static_cast<int>(a), ".");
      return result;
    case Action::load:
      return load_library(index, arguments);
    case Action::thread:
      return create_thread(index, arguments);
    default:
      return call_with_path(index, arguments);
  }
  return call_target(index, arguments);
}

template <size_t index>
long hook(long a, long b, long c, long d, long e, long f) {
  return dispatch(a, b, c, d, e, f, index);
}

/// Gathers the arguments into a vector on the stack, as the C library itself does.
template <size_t index>
long exec_list_hook(const char* program, const char* first, ...) {
  va_list list;
  va_start(list, first);
  size_t count = 1;
  for (const char* item = first; item != nullptr; item = va_arg(list, const char*)) ++count;
  const long environment = index == execle_index ? va_arg(list, long) : 0;
  va_end(list);

  const char** vector = static_cast<const char**>(__builtin_alloca(count * sizeof(char*)));
  vector[0] = first;
  va_start(list, first);
  for (size_t i = 1; i < count; ++i) vector[i] = va_arg(list, const char*);
  va_end(list);
  return dispatch(address_of(program), address_of(vector), environment, 0, 0, 0,
                  index + to_vector_form);
}

template <size_t count>
uintptr_t hook_among(size_t index) {
  return index == count - 1 ? reinterpret_cast<uintptr_t>(&hook<count - 1>)
                            : hook_among<count - 1>(index);
}

template <>
inline uintptr_t hook_among<to_vector_form>(size_t index) {
  return reinterpret_cast<uintptr_t>(index == execl_index    ? &exec_list_hook<execl_index>
                                     : index == execlp_index ? &exec_list_hook<execlp_index>
                                                             : &exec_list_hook<execle_index>);
}

inline uintptr_t hook_address(size_t index) {
  return hook_among<watched_count>(index);
}

}  // namespace
}  // namespace recorder
}  // namespace paretest
