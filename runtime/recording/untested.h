#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recording/function_catalog.h"
#include "recording/workspace.h"

namespace paretest {

/// Where a function starts, if that is in the project's own non-test source.
[[nodiscard]] std::optional<SourceLine> product_location(const Program& program,
                                                         FunctionIndex function,
                                                         const Build& build);

/// The value of ProgramVersion::product_functions.
[[nodiscard]] std::vector<std::uint32_t> product_fingerprints(const Program& program,
                                                              const Build& build);

struct UntestedFunction {
  std::string name;  ///< As people write it.
  std::string file;  ///< Portable.
  std::uint32_t line = 0;
};

/// The product's functions that are in none of the `earlier` versions, and whose change no test
/// executes, in the order of the source. Empty if there are no earlier versions.
///
/// `recordings` are the latest of all tests, and their programs are the ones examined. Where they
/// are out of date, a function counts as executed if they hold a changed block of it, or if code
/// that has yet to be recorded can call it.
[[nodiscard]] std::vector<UntestedFunction> untested_changes(
    Workspace& workspace, const FunctionCatalog& catalog,
    std::span<const ProgramVersion* const> earlier, std::span<const Recording* const> recordings);

}  // namespace paretest
