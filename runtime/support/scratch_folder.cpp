#include "support/scratch_folder.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "support/user_error.h"

namespace paretest {

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "paretest-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw UserError{ExitCode::bad_input,
                    fmt::format("cannot make the folder {}: {}", name, std::strerror(errno)),
                    "set TMPDIR to a writable folder with free space"};
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace paretest
