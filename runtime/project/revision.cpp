#include "project/revision.h"

#include "support/process.h"
#include "support/text.h"

namespace paretest {

Revision read_revision(const Build& build) {
  const ProcessResult git =
      run_process({{"git", "rev-parse", "HEAD", "--abbrev-ref", "HEAD"}, build.source_root});
  const std::vector<std::string_view> lines = split(git.output, '\n');
  if (!git.succeeded || lines.size() != 2) return {};
  return {std::string(lines[0]), std::string(lines[1] == "HEAD" ? "" : lines[1])};
}

Digest build_stamp(const Build& build) {
  Digest stamp = 0;
  for (const Target& target : build.targets) {
    std::error_code unbuilt;
    stamp = combine(stamp, fs::last_write_time(target.file, unbuilt).time_since_epoch().count());
  }
  return stamp;
}

}  // namespace paretest
