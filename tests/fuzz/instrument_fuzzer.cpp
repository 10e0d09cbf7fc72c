// Fuzzes the pass. The input is a file of assembly, and also an edit of a file that has some of
// everything: its first two bytes say where the rest goes, and its third how much that replaces.

#include <cstdlib>

#include "instrument/sample.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace paretest::instrument;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  if (!only_adds_to(input)) std::abort();
  if (size < 3) return 0;
  std::string edited = varied_file();
  edited.replace((data[0] << 8 | data[1]) % edited.size(), data[2], input.substr(3));
  if (!only_adds_to(edited)) std::abort();
  return 0;
}
