#pragma once

#include <string>

#include "project/build.h"
#include "support/digest.h"

namespace paretest {

/// Both are empty where there is no git. The branch is empty for a detached head.
struct Revision {
  std::string commit;
  std::string branch;
};

[[nodiscard]] Revision read_revision(const Build& build);

/// Changes whenever any of the build's programs and libraries is linked again.
[[nodiscard]] Digest build_stamp(const Build& build);

}  // namespace paretest
