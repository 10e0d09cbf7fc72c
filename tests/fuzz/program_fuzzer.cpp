// Fuzzes the reader of tables, and the fingerprinting of what it reads. The input is a section, and
// also the records of a well-formed chunk.

#include "program/tables.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace paretest;
  const std::string input(reinterpret_cast<const char*>(data), size);
  for (const std::string& section :
       {input, std::string(8, '\0') + instrument::chunk_after_address(1, input)}) {
    try {
      read_all_of(section);
    } catch (const MalformedBytes&) {
      continue;
    }
  }
  return 0;
}
