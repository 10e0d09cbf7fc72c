#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "spool/trace.h"

namespace paretest {

/// What the logs of one run have in common. Ten thousand processes of one executable load the same
/// libraries and run the same initialisers, and each of those is looked up and stored once.
class SpoolCache {
 public:
  explicit SpoolCache(fs::path run_folder) : run_folder_(std::move(run_folder)) {}

  /// `path` with links resolved, as far as it still exists.
  [[nodiscard]] const fs::path& resolved(std::string_view path);

  /// An activity with just the counts of a set file. Null if the file is missing or damaged.
  [[nodiscard]] std::shared_ptr<const Activity> set(std::uint64_t name, std::uint32_t module,
                                                    bool in_static);

  /// The first activity that was passed here with the same counters, accesses and `unknown`.
  [[nodiscard]] std::shared_ptr<const Activity> shared(Activity activity);

 private:
  fs::path run_folder_;
  std::map<std::string, fs::path, std::less<>> paths_;
  std::map<std::tuple<std::uint64_t, std::uint32_t, bool>, std::shared_ptr<const Activity>> sets_;
  std::unordered_map<std::string, std::shared_ptr<const Activity>> activities_;
};

}  // namespace paretest
