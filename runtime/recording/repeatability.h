#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "recording/footprints.h"
#include "recording/function_catalog.h"

namespace paretest {

/// Tells whether a test can be expected to take the same paths each time it runs. One that uses
/// threads, clocks, chance or an unknown library may take a branch that it was never seen to take.
class Repeatability {
 public:
  /// `program` is what the recorded one has become.
  Repeatability(const Program& program, const FunctionCatalog& catalog)
      : program_(program), catalog_(catalog) {}

  [[nodiscard]] bool holds_for(const Recording& recording);

 private:
  [[nodiscard]] bool holds_for(const SharedFootprint& footprint);
  [[nodiscard]] bool holds_for(FunctionId id);

  const Program& program_;
  const FunctionCatalog& catalog_;
  std::unordered_map<SharedFootprint, bool> footprints_;
  std::vector<std::optional<bool>> functions_;  ///< By id.
  std::unordered_map<std::string_view, bool> externals_;
};

}  // namespace paretest
