#pragma once

#include <vector>

#include "program/symbol_graph.h"

namespace paretest {

/// For each node: a function's fingerprint, the digest of data with all the data that it reaches,
/// or 0 for a mere alias. The result depends on no address, and on no order but that of the
/// initialisers and of a key's several definitions.
[[nodiscard]] std::vector<Digest> find_fingerprints(const SymbolGraph& graph);

}  // namespace paretest
