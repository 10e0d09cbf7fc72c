#pragma once

#include <span>
#include <string>
#include <vector>

#include "program/symbol_graph.h"

namespace paretest {

/// For each node: a function's fingerprint, the digest of data with all the data that it reaches,
/// or 0 for a mere alias. The result depends on no address, and on no order but that of the
/// initialisers and of a key's several definitions.
[[nodiscard]] std::vector<Digest> find_fingerprints(const SymbolGraph& graph);

/// A function's flow records, with the fingerprint's view of each symbol folded into the blocks
/// that use it. `digests` is from find_fingerprints(). Empty if only the whole can be compared.
[[nodiscard]] std::string linked_flow(const SymbolGraph& graph, std::span<const Digest> digests,
                                      NodeIndex function);

}  // namespace paretest
