#pragma once

#include <span>
#include <vector>

#include "recording/code_index.h"

namespace paretest {

/// The direct calls among the functions that one process executed, worked out on first use.
class ExecutedCalls {
 public:
  ExecutedCalls(std::vector<SharedFootprint> footprints, CodeIndex& index)
      : footprints_(std::move(footprints)), index_(index) {}

  /// By id.
  [[nodiscard]] const std::vector<bool>& is_executed();

  /// The functions that can give a global number its value: `namers`, their direct callers, and all
  /// that these call. Takes only functions whose entry in `is_admitted`, by id, is set.
  [[nodiscard]] std::vector<FunctionId> feeders(std::span<const FunctionId> namers,
                                                std::vector<bool> is_admitted);

  /// `functions` and those that call them, at any depth. `is_admitted` is as above.
  [[nodiscard]] std::vector<FunctionId> with_callers(std::span<const FunctionId> functions,
                                                     std::vector<bool> is_admitted);

 private:
  using Calls = std::vector<std::vector<FunctionId>>;  ///< By id.

  void find_calls();

  std::vector<SharedFootprint> footprints_;
  CodeIndex& index_;
  std::vector<bool> is_executed_;
  Calls callers_;
  Calls callees_;
};

}  // namespace paretest
