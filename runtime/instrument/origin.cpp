#include "instrument/origin.h"

namespace paretest::instrument {

std::string Origin::portable_path(const fs::path& path) const {
  const fs::path absolute = (folder_ / path).lexically_normal();
  std::error_code unreadable;
  if (!fs::exists(absolute, unreadable)) {
    const std::string whole = path.lexically_normal().native();
    for (std::size_t at = 0; at != std::string::npos; at = whole.find('/', at + 1)) {
      const fs::path real = (source_root_ / fs::path(whole.substr(at)).relative_path());
      if (fs::is_regular_file(real, unreadable)) {
        return roots_.portable(real.lexically_normal().native());
      }
    }
  }
  return roots_.portable(absolute.native());
}

}  // namespace paretest::instrument
