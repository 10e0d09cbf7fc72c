// The recorder's footing: system calls, text and growing buffers.
//
// Tests replace open, malloc and clock_gettime with mocks, and sanitizers intercept even memcpy and
// strlen. So the recorder talks to the kernel directly, and its loops are written so that the
// compiler cannot turn them back into library calls. Everything here is async-signal-safe.

#pragma once

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "spool_format.h"

// Elsewhere the recorder keeps times and outcomes alone.
#if defined(__x86_64__) && defined(__LP64__) && !defined(PARETEST_TIMES_ONLY)
#define PARETEST_HAS_COUNTERS
#endif

namespace paretest {
namespace recorder {
namespace {

/// Returns the result, or minus the error number. Leaves errno alone.
inline long call_kernel(long number, long a = 0, long b = 0, long c = 0, long d = 0, long e = 0,
                        long f = 0) {
#ifdef PARETEST_HAS_COUNTERS
  register long r10 __asm__("r10") = d;
  register long r8 __asm__("r8") = e;
  register long r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#else
  const int saved_errno = errno;
  long result = syscall(number, a, b, c, d, e, f);
  if (result == -1) result = -errno;
  errno = saved_errno;
  return result;
#endif
}

inline long address_of(const void* pointer) {
  return reinterpret_cast<long>(pointer);
}

inline uint32_t own_pid() {
  return static_cast<uint32_t>(call_kernel(SYS_getpid));
}

/// Null on failure.
inline char* map_memory(void* at, size_t bytes, int flags, long descriptor = -1, long offset = 0) {
#ifdef SYS_mmap2
  const long number = SYS_mmap2;  // Its offset is in pages, but is always 0 on such systems.
#else
  const long number = SYS_mmap;
#endif
  const long result = call_kernel(number, address_of(at), static_cast<long>(bytes),
                                  PROT_READ | PROT_WRITE, flags, descriptor, offset);
  return result < 0 && result > -4096 ? nullptr : reinterpret_cast<char*>(result);
}

inline void unmap_memory(void* at, size_t bytes) {
  call_kernel(SYS_munmap, address_of(at), static_cast<long>(bytes));
}

inline void remove_file(const char* path) {
  call_kernel(SYS_unlinkat, AT_FDCWD, address_of(path));
}

inline bool is_accessible(const char* path, int mode) {
  return call_kernel(SYS_faccessat, AT_FDCWD, address_of(path), mode) == 0;
}

inline uint64_t clock_us(clockid_t clock) {
  long time[2] = {0, 0};
  call_kernel(SYS_clock_gettime, clock, address_of(time));
  return static_cast<uint64_t>(time[0]) * 1000000 + static_cast<uint64_t>(time[1]) / 1000;
}

/// Of all threads, and of the children that were waited for.
inline uint64_t cpu_us() {
  long usage[18];
  if (call_kernel(SYS_getrusage, RUSAGE_CHILDREN, address_of(usage)) != 0) return 0;
  return clock_us(CLOCK_PROCESS_CPUTIME_ID) + static_cast<uint64_t>(usage[0] + usage[2]) * 1000000 +
         static_cast<uint64_t>(usage[1] + usage[3]);
}

/// Growing a file past this size would kill the process with SIGXFSZ.
inline uint64_t file_size_limit() {
  uint64_t limits[2] = {UINT64_MAX, UINT64_MAX};
  call_kernel(SYS_prlimit64, 0, RLIMIT_FSIZE, 0, address_of(limits));
  return limits[0];
}

/// A descriptor that is open for one scope.
class File {
 public:
  File(const char* path, int flags)
      : descriptor_(call_kernel(SYS_openat, AT_FDCWD, address_of(path), flags | O_CLOEXEC, 0666)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (is_open()) call_kernel(SYS_close, descriptor_);
  }

  bool is_open() const { return descriptor_ >= 0; }
  long descriptor() const { return descriptor_; }
  long seek(long offset, int whence) const {
    return call_kernel(SYS_lseek, descriptor_, offset, whence);
  }
  /// In one write, so that the records of several processes never interleave.
  bool append(const char* bytes, size_t size) const {
    const uint64_t limit = file_size_limit();
    if (limit != UINT64_MAX && static_cast<uint64_t>(seek(0, SEEK_END)) + size > limit) {
      return false;
    }
    const long length = static_cast<long>(size);
    return call_kernel(SYS_write, descriptor_, address_of(bytes), length) == length;
  }

 private:
  long descriptor_;
};

/// How long this thread has stood ready while others had the processors. 0 if that is not kept.
inline uint64_t queued_us() {
  char text[64];  // Nanoseconds running, then nanoseconds queued.
  const File file("/proc/thread-self/schedstat", O_RDONLY);
  const long size = call_kernel(SYS_read, file.descriptor(), address_of(text), sizeof text);
  long at = 0;
  while (at < size && text[at] != ' ') ++at;
  uint64_t ns = 0;
  for (++at; at < size && text[at] != ' '; ++at)
    ns = ns * 10 + static_cast<uint64_t>(text[at] - '0');
  return ns / 1000;
}

/// Keeps the compiler from replacing the enclosing loop with a library call.
inline void keep_loop() {
  __asm__ volatile("");
}

inline void copy_bytes(char* to, const char* from, size_t size) {
  for (size_t i = 0; i < size; ++i, keep_loop()) to[i] = from[i];
}

inline size_t length_of(const char* text) {
  size_t length = 0;
  for (; text[length] != '\0'; keep_loop()) ++length;
  return length;
}

/// What follows `prefix` in `text`, or null if `text` does not start with it.
inline const char* after_prefix(const char* text, const char* prefix) {
  for (; *prefix != '\0'; ++text, ++prefix) {
    if (*text != *prefix) return nullptr;
  }
  return text;
}

inline bool same_text(const char* left, const char* right) {
  const char* rest = after_prefix(left, right);
  return rest != nullptr && *rest == '\0';
}

inline bool has_slash(const char* text) {
  while (*text != '\0' && *text != '/') ++text;
  return *text == '/';
}

/// The first of a null-terminated list that starts with `prefix`, or null.
inline char* const* find_by_prefix(char* const* list, const char* prefix) {
  for (; list != nullptr && *list != nullptr; ++list) {
    if (after_prefix(*list, prefix) != nullptr) return list;
  }
  return nullptr;
}

/// Bytes that start inside the object and move to mapped memory as they grow. All zeros is the
/// empty state, so a global needs no initialiser. Once memory runs out, it is failed() for good.
class Buffer {
 public:
  char* data() { return mapped_ != nullptr ? mapped_ : small_; }
  size_t size() const { return size_; }
  bool failed() const { return failed_; }
  void resize(size_t size) { size_ = size; }

  /// Room for `bytes` more after the end, or null.
  char* reserve(size_t bytes) {
    const size_t capacity = mapped_ != nullptr ? mapped_bytes_ : sizeof small_;
    return size_ + bytes <= capacity || grow(size_ + bytes) ? data() + size_ : nullptr;
  }
  __attribute__((noinline)) void add(const char* bytes, size_t size) {
    char* room = reserve(size);
    if (room == nullptr) return;
    copy_bytes(room, bytes, size);
    size_ += size;
  }
  void add(const char* text) { add(text, length_of(text)); }
  __attribute__((noinline)) void add_digits(uint64_t value, unsigned base) {
    char digits[20];
    size_t first = sizeof digits;
    do {
      digits[--first] = "0123456789abcdef"[value % base];
      value /= base;
    } while (value != 0);
    add(digits + first, sizeof digits - first);
  }
  /// The bytes with a terminator after them, which size() does not count.
  __attribute__((noinline)) char* c_str() {
    char* end = reserve(1);
    if (end == nullptr) size_ = 0;
    data()[size_] = '\0';
    return data();
  }
  uint64_t hash() { return spool_format::hash_bytes(data(), size_); }

  // The encodings of support/bytes.h.
  __attribute__((noinline)) void number(uint64_t value) {
    char bytes[spool_format::max_number_bytes];
    add(bytes, static_cast<size_t>(spool_format::put_number(bytes, value) - bytes));
  }
  void word(uint64_t value) { add(reinterpret_cast<const char*>(&value), sizeof value); }
  void text(const char* bytes, size_t size) {
    number(size);
    add(bytes, size);
  }
  __attribute__((noinline)) void text(const char* value) { text(value, length_of(value)); }

 protected:
  void make_empty() {
    mapped_ = nullptr;
    mapped_bytes_ = size_ = 0;
    failed_ = false;
  }
  void release() {
    if (mapped_ != nullptr) unmap_memory(mapped_, mapped_bytes_);
  }

 private:
  __attribute__((noinline)) bool grow(size_t needed) {
    const size_t bytes = needed * 4 + (1 << 18);
    char* larger = failed_ ? nullptr : map_memory(nullptr, bytes, MAP_PRIVATE | MAP_ANONYMOUS);
    failed_ = larger == nullptr;
    if (failed_) return false;
    copy_bytes(larger, data(), size_);
    release();
    mapped_ = larger;
    mapped_bytes_ = bytes;
    return true;
  }

  char* mapped_;
  size_t mapped_bytes_;
  size_t size_;
  bool failed_;
  alignas(8) char small_[512];  // Small, since hooks run on stacks of as little as 8 KiB.
};

/// A buffer for one scope.
class Scratch : public Buffer {
 public:
  Scratch() { make_empty(); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { release(); }
};

/// Adds where the symbolic link `link` points, or the working folder if `link` is null.
inline bool add_location(Buffer& out, const char* link) {
  for (long room = 256; room <= 4096; room *= 16) {
    const long at = address_of(out.reserve(static_cast<size_t>(room)));
    const long length = link != nullptr
                            ? call_kernel(SYS_readlinkat, AT_FDCWD, address_of(link), at, room)
                            : call_kernel(SYS_getcwd, at, room) - 1;
    if (length <= 0 || length >= room) continue;
    if (out.data()[out.size()] != '/') return false;
    out.resize(out.size() + static_cast<size_t>(length));
    return true;
  }
  return false;
}

/// Adds the path of an open descriptor, or of the working folder for AT_FDCWD.
inline bool add_descriptor_path(Buffer& out, long descriptor) {
  if (descriptor == AT_FDCWD) return add_location(out, nullptr);
  Scratch link;
  link.add("/proc/self/fd/");
  link.add_digits(static_cast<uint64_t>(descriptor), 10);
  return add_location(out, link.c_str());
}

/// Adds `path`, taken from the open folder `folder` if it is relative.
inline bool add_absolute_path(Buffer& out, const char* path, long folder = AT_FDCWD) {
  if (*path != '/') {
    if (!add_descriptor_path(out, folder)) return false;
    out.add("/");
  }
  out.add(path);
  return !out.failed();
}

}  // namespace
}  // namespace recorder
}  // namespace paretest
