// Appends records to the log of this process. Any thread, child or signal handler may do so at any
// time: there is no lock, and the file is open only for the length of one write.

#pragma once

#include "system.h"

namespace paretest {
namespace recorder {
namespace {

using spool_format::CounterHeader;
using spool_format::Record;
using spool_format::Scope;

/// Absolute, and fixed before the program's own code runs. Each is terminated.
struct SpoolPaths {
  Buffer folder;  ///< Ends with a slash. A death test's child does not know it.
  Buffer log;
  Buffer counter_file;
} paths;

CounterHeader private_header;
/// Moves to memory that is shared with children when the counters do.
CounterHeader* header = &private_header;

inline uint32_t load(const uint32_t& value) {
  return __atomic_load_n(&value, __ATOMIC_SEQ_CST);
}

/// After this, nothing that the process records is taken to be complete.
inline void note_lost_data() {
  __atomic_store_n(&header->lost_data, 1, __ATOMIC_SEQ_CST);
}

inline void name_spool_files(const char* stem) {
  paths.log.add(stem);
  paths.log.add(spool_format::log_suffix);
  paths.log.c_str();
  paths.counter_file.add(stem);
  paths.counter_file.add(spool_format::counter_file_suffix);
  paths.counter_file.c_str();
}

/// Adds the path of the file in the run folder that is named after `number`.
inline void add_numbered_path(Buffer& out, uint64_t number, const char* suffix) {
  out.add(paths.folder.data());
  out.add_digits(number, 16);
  out.add(suffix);
}

/// Frames what is added to a buffer during its scope as one record.
class RecordScope {
 public:
  __attribute__((noinline)) RecordScope(Buffer& out, Record kind) : out_(out), start_(out.size()) {
    out.word(0);
    out.number(static_cast<uint64_t>(kind));
  }
  RecordScope(const RecordScope&) = delete;
  RecordScope& operator=(const RecordScope&) = delete;
  __attribute__((noinline)) ~RecordScope() {
    if (out_.failed() || out_.size() == start_) return;
    const size_t body = start_ + sizeof(spool_format::Frame);
    const size_t size = out_.size() - body;
    const spool_format::Frame frame = {
        static_cast<uint32_t>(size),
        static_cast<uint32_t>(spool_format::hash_bytes(out_.data() + body, size))};
    __builtin_memcpy(out_.data() + start_, &frame, sizeof frame);
  }

  void cancel() { out_.resize(start_); }

 private:
  Buffer& out_;
  size_t start_;
};

/// Moves whole records from `records` to the end of the log.
inline bool flush(Buffer& records, int open_flags = 0) {
  if (records.size() == 0) return true;
  const File log(paths.log.data(), O_WRONLY | O_APPEND | open_flags);
  const bool written = !records.failed() && log.append(records.data(), records.size());
  if (!written) note_lost_data();
  records.resize(0);
  return written;
}

/// Users read `reason` and `detail`, run together, as why a test cannot be left out.
inline void add_unknown(Buffer& out, Scope scope, const char* reason, const char* detail = "") {
  const RecordScope record(out, Record::unknown);
  out.number(static_cast<uint64_t>(scope));
  out.number(length_of(reason) + length_of(detail));
  out.add(reason);
  out.add(detail);
}

inline void report_unknown(Scope scope, const char* reason, const char* detail = "") {
  Scratch out;
  add_unknown(out, scope, reason, detail);
  flush(out);
}

inline void add_statics_booked(Buffer& out, bool booked) {
  const RecordScope record(out, Record::statics);
  out.number(booked ? 1 : 0);
}

/// Stores packed counts under `name` for all processes of the run, unless one already has.
inline bool publish_set(uint64_t name, const char* packed, size_t size) {
  Scratch path;
  add_numbered_path(path, name, spool_format::set_suffix);
  if (is_accessible(path.c_str(), F_OK)) return true;

  Scratch draft;
  draft.add(paths.log.data());
  draft.add(".draft");
  const File file(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC);
  const uint64_t hash = spool_format::hash_bytes(packed, size);
  const bool published = file.append(reinterpret_cast<const char*>(&hash), sizeof hash) &&
                         file.append(packed, size) &&
                         call_kernel(SYS_renameat2, AT_FDCWD, address_of(draft.data()), AT_FDCWD,
                                     address_of(path.data())) == 0;
  if (!published) remove_file(draft.data());
  return published;
}

}  // namespace
}  // namespace recorder
}  // namespace paretest
