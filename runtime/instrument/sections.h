#pragma once

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "instrument/table.h"

namespace paretest::instrument {

enum class SectionRole : std::uint8_t {
  unloaded,  ///< Debug information, notes and the like.
  code,
  data,
  exception_table,
  initialisers,
  finalisers,
};

struct Section {
  std::string_view name;
  std::string_view group;  ///< Its COMDAT group as written, or empty.
  SectionRole role = SectionRole::unloaded;
  Kind kind = Kind::constant;  ///< Of the data in it.
};

/// Follows the directives that switch sections.
class Sections {
 public:
  Sections();

  /// Returns whether `directive` switches sections. Throws NotUnderstood on a section that rules
  /// out instrumenting.
  bool follow(std::string_view directive, std::string_view operands);

  /// The same section is always at the same address.
  [[nodiscard]] const Section& current() const { return *current_; }

 private:
  const Section* find(std::string_view operands);

  std::map<std::pair<std::string_view, std::string_view>, Section> known_;
  const Section* current_;
  const Section* previous_;
  std::vector<std::pair<const Section*, const Section*>> stack_;
};

/// When the entries of an initialiser or finaliser section run: the lowest number first.
[[nodiscard]] std::uint32_t priority_of(const Section& section);

}  // namespace paretest::instrument
