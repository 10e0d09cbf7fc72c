#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "instrument/assembly.h"

namespace paretest::instrument {

/// What happens when one of some instructions throws.
struct CallSite {
  std::uint32_t begin = 0;  ///< Indexes the routine's instructions.
  std::uint32_t end = 0;
  std::optional<std::uint32_t> landing;  ///< The instruction that control goes to.
  std::string action;                    ///< Equal texts pick the same handlers from `rest`.
};

/// A routine's exception tables, with all that names a place in its code taken apart.
struct ExceptionTables {
  std::vector<CallSite> sites;
  Body rest;  ///< Encodings, chains of handlers, and the types that they catch.
};

/// Adds `table`, which belongs to routine `routine`. Returns false if it has an unknown form.
[[nodiscard]] bool read_exception_table(const Assembly& assembly, std::size_t routine,
                                        std::uint32_t table, ExceptionTables& tables);

}  // namespace paretest::instrument
