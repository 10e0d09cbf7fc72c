#include "support/root_marks.h"

#include <algorithm>
#include <cctype>

namespace paretest {
namespace {

/// Replaces `root` by `mark`, except where it is only the start of a longer name.
void mark_root(std::string& text, const std::string& root, std::string_view mark) {
  for (std::size_t at = 0; (at = text.find(root, at)) != std::string::npos; ++at) {
    const auto next = static_cast<unsigned char>(text.c_str()[at + root.size()]);
    const bool name_goes_on = std::isalnum(next) != 0 || next == '-' || next == '_' || next == '.';
    if (!name_goes_on) text.replace(at, root.size(), mark);
  }
}

}  // namespace

RootMarks::RootMarks(const fs::path& source_root, const fs::path& build_root)
    : marks_{{build_root, build_mark},
             {fs::weakly_canonical(build_root), build_mark},
             {source_root, source_mark},
             {fs::weakly_canonical(source_root), source_mark}} {
  // One root may lie in the other.
  std::ranges::stable_sort(marks_, [](const auto& one, const auto& other) {
    return one.first.size() > other.first.size();
  });
}

std::string RootMarks::portable(std::string_view text) const {
  std::string result(text);
  for (const auto& [root, mark] : marks_) mark_root(result, root, mark);
  return result;
}

}  // namespace paretest
