#pragma once

// Writes spool files as the recorder would, for the reader's tests and its fuzzer.

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "spool_format.h"
#include "support/bytes.h"
#include "support/scratch_folder.h"

namespace paretest {

class RunFolder : public ScratchFolder {
 public:
  void write(std::string_view name, std::string_view bytes) const {
    write_file(path() / name, bytes);
  }
  void write_set(std::uint64_t name, std::string_view packed) const {
    ByteWriter checksum;
    checksum.word(spool_format::hash_bytes(packed.data(), packed.size()));
    write(fmt::format("{:x}.set", name), checksum.bytes() + std::string(packed));
  }
};

/// `record` with its frame before it.
inline std::string framed(std::string_view record) {
  const spool_format::Frame frame{
      static_cast<std::uint32_t>(record.size()),
      static_cast<std::uint32_t>(spool_format::hash_bytes(record.data(), record.size()))};
  return std::string(reinterpret_cast<const char*>(&frame), sizeof frame).append(record);
}

/// Builds the log of a process whose one module has the key `module_key`.
class Log {
 public:
  using Record = spool_format::Record;
  static constexpr std::uint64_t module_key = 77;

  explicit Log(std::uint64_t started_us = 1, std::uint64_t version = spool_format::version) {
    ByteWriter process;
    process.number(version);
    process.word(0xabc);
    process.number(started_us);
    add(Record::process, process.bytes());
    ByteWriter module;
    module.word(module_key);
    module.number(1);
    module.number(123);
    module.text("/no/such/test");
    add(Record::module, module.bytes());
  }

  Log& add(Record kind, std::string_view fields) {
    bytes_ += framed(static_cast<char>(kind) + std::string(fields));
    return *this;
  }
  /// Its CPU time is half its wall time, and it was queued for a tenth.
  Log& boundary(Record kind, std::uint64_t wall_us, std::string_view detail = {}) {
    ByteWriter clocks;
    clocks.number(wall_us);
    clocks.number(wall_us / 2);
    clocks.number(wall_us / 10);
    return add(kind, clocks.bytes() + std::string(detail));
  }
  Log& start_suite(std::uint64_t wall_us) {
    return boundary(Record::program_start, wall_us).boundary(Record::suite_start, wall_us, "S");
  }
  Log& pass(std::uint64_t wall_us) {
    return boundary(Record::case_end, wall_us,
                    std::string(1, static_cast<char>(spool_format::Verdict::passed)));
  }
  Log& finish(std::uint64_t wall_us) {
    boundary(Record::suite_end, wall_us).boundary(Record::program_end, wall_us);
    return boundary(Record::exit, wall_us);
  }
  Log& counts(std::string_view packed, std::uint64_t key = module_key) {
    ByteWriter fields;
    fields.word(key);
    fields.number(0);
    return add(Record::counts, fields.bytes() + std::string(packed));
  }
  Log& counts_set(std::uint64_t name) {
    ByteWriter fields;
    fields.word(module_key);
    fields.number(0);
    fields.word(name);
    return add(Record::counts_set, fields.bytes());
  }
  Log& path(spool_format::PathUse use, std::string_view text, bool in_static = false) {
    return add(Record::path,
               std::string{static_cast<char>(use), static_cast<char>(in_static)}.append(text));
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace paretest
