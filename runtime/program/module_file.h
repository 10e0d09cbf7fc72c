#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "instrument/table.h"
#include "program/elf_file.h"
#include "program/program.h"
#include "support/digest_map.h"

namespace paretest {

class Constness;

/// One linked file with its table, as any program that loads it sees it. Not thread-safe.
class ModuleFile {
 public:
  /// Throws UserError if the file cannot be read, is not ELF or has a damaged table.
  explicit ModuleFile(const fs::path& path);
  ~ModuleFile();

  [[nodiscard]] const Module& summary() const { return summary_; }
  /// Without the functions that the linker collected.
  [[nodiscard]] const instrument::Table& table() const { return table_; }

  /// The index in table().definitions of the function that has a counter, or DigestMap::absent.
  [[nodiscard]] std::uint32_t owner_of(std::size_t counter) const;
  [[nodiscard]] std::size_t first_counter(const instrument::Definition& function) const;

  /// The index in table().units of the unit that a definition comes from.
  [[nodiscard]] std::uint32_t unit_of(const instrument::Definition& definition) const;

  /// The name of a symbol that the table uses by key, and does not define. Empty if it is lost.
  [[nodiscard]] std::string_view external_name(Digest key) const;

  /// As in Program.
  [[nodiscard]] bool has_type(const instrument::Definition& variable, TypeKind kind) const;

  /// Frees what owner_of() and has_type() have worked out.
  void forget_counters() const;

 private:
  void read_table(std::string_view section);
  void add_name(std::string_view name) const;

  ElfFile elf_;
  Module summary_;
  CounterRange counters_;
  instrument::Table table_;
  DigestMap unit_indexes_;

  // Worked out on first use.
  mutable std::vector<std::uint32_t> owners_;
  mutable std::vector<std::string_view> names_;
  mutable DigestMap name_indexes_;
  mutable bool has_symbol_names_ = false;
  mutable std::unique_ptr<Constness> constness_;
};

}  // namespace paretest
