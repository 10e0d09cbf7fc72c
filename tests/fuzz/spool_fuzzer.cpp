// Fuzzes the spool reader. The input is a list of pieces, each a length byte and that many bytes.
// A piece is a record, which gets a valid frame so that the fuzzer need not find checksums. If it
// starts with 0 it goes unframed, and with 255 it goes to the counter file after the magic number.

#include "spool/run_folder.h"
#include "spool/trace.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace paretest;
  static const RunFolder folder;
  std::string log = Log().bytes();
  ByteWriter magic;
  magic.word(spool_format::counter_file_magic);
  std::string counters = magic.bytes();
  for (std::string_view input(reinterpret_cast<const char*>(data), size); !input.empty();) {
    const std::string_view piece = input.substr(1, static_cast<unsigned char>(input.front()));
    input.remove_prefix(1 + piece.size());
    if (piece.starts_with('\0')) {
      log += piece.substr(1);
    } else if (piece.starts_with('\xff')) {
      counters += piece.substr(1);
    } else {
      log += framed(piece);
    }
  }
  counters.resize(spool_format::counter_header_bytes);
  counters.append(2 * 4096, '\1');
  folder.write("1.trace", log);
  folder.write("1.counters", counters);

  for (const Trace& trace : read_traces(folder.path())) {
    if (trace.startup.empty()) std::abort();
    for (const CaseTrace& test_case : trace.cases) {
      if (test_case.suite >= trace.suites.size() || test_case.wall_us < 0) std::abort();
      for (const PackedCounts& counts : test_case.activity.counts) {
        if (counts.module >= trace.modules.size()) std::abort();
      }
    }
  }
  return 0;
}
