#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

struct Elf;

namespace paretest {

/// Link-time addresses, from the note that plugin/counter_layout.h describes.
struct CounterRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

struct ElfSymbol {
  std::string_view name;
  std::uint64_t address = 0;
  bool is_variable = false;
};

/// An ELF file, mapped into memory. Views last as long as it does.
class ElfFile {
 public:
  /// Throws UserError if the file cannot be read or is not ELF.
  explicit ElfFile(const fs::path& path);

  /// The bytes of a section, if there is one of that name.
  [[nodiscard]] std::optional<std::string_view> section(std::string_view name) const;
  [[nodiscard]] std::optional<CounterRange> counters() const;
  /// The strings of the dynamic section's entries with this tag, such as DT_NEEDED.
  [[nodiscard]] std::vector<std::string> dynamic_strings(std::int64_t tag) const;
  /// The defined symbols of both symbol tables.
  [[nodiscard]] std::vector<ElfSymbol> symbols() const;

  [[nodiscard]] Elf* handle() const { return elf_.get(); }

 private:
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
};

}  // namespace paretest
