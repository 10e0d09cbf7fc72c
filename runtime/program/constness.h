#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "program/elf_file.h"
#include "program/program.h"

struct Dwarf;

namespace paretest {

/// Looks up in DWARF whether variables can change after they are initialised. It reads only the
/// units that it is asked about.
class Constness {
 public:
  /// For each source file, whether each line may lie in a declaration that is `mutable`.
  using MutableLines = std::unordered_map<std::string, std::vector<bool>>;

  explicit Constness(const ElfFile& elf);

  /// `source` is the path of the unit that defines the variable. Unknown is of no kind.
  [[nodiscard]] bool has_type(std::string_view symbol, std::string_view source, TypeKind kind);

 private:
  void read_units_named(const std::string& file_name);

  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  std::unordered_multimap<std::string_view, std::uint64_t> addresses_;  ///< Of symbols.
  std::set<std::string> read_units_;
  /// The entry of each variable in those units, as its offset, by the variable's address.
  std::unordered_map<std::uint64_t, std::uint64_t> entries_;
  MutableLines mutable_lines_;
};

}  // namespace paretest
