#pragma once

#include <span>
#include <string>

#include "history/database.h"
#include "junit/reader.h"
#include "project/build.h"

namespace paretest {

/// What the files do not say about their runs. Each may be empty.
struct ImportDetails {
  std::string program;  ///< The executable that their GoogleTest cases are in.
  std::string commit;
  std::string branch;
};

struct ImportCounts {
  std::size_t runs = 0;
  std::size_t results = 0;
  std::size_t failures = 0;
  std::size_t known_files = 0;  ///< Imported before.
  std::size_t empty_files = 0;
};

/// Adds a run for each file that the build's history lacks, in one transaction.
/// Throws UserError, having written nothing, if any file is bad.
ImportCounts import_junit(const Build& build, std::span<const std::string> files,
                          const ImportDetails& details);

}  // namespace paretest
