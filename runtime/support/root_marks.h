#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/files.h"

namespace paretest {

constexpr std::string_view source_mark = "<source>";
constexpr std::string_view build_mark = "<build>";

/// Takes a project's two roots out of text, so that the text holds in a moved checkout.
class RootMarks {
 public:
  RootMarks() = default;
  /// Knows each root as given and with links resolved.
  RootMarks(const fs::path& source_root, const fs::path& build_root);

  /// Replaces the roots by their marks wherever they occur.
  [[nodiscard]] std::string portable(std::string_view text) const;

 private:
  std::vector<std::pair<std::string, std::string_view>> marks_;
};

}  // namespace paretest
