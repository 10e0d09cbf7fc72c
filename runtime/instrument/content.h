#pragma once

#include <span>
#include <vector>

#include "instrument/assembly.h"
#include "instrument/blocks.h"

namespace paretest::instrument {

/// What a routine or datum is made of, in terms that do not depend on the rest of its file.
struct Content {
  /// Covers its own text, that of all the anonymous data that it reaches, labels by position, and
  /// other symbols by key.
  Digest digest = 0;
  std::vector<Digest> callees;     ///< Keys, each once.
  std::vector<Digest> references;  ///< Keys, each once.
};

class ContentFinder {
 public:
  /// `keys` is from find_keys().
  ContentFinder(const Assembly& assembly, std::vector<Digest> keys);

  [[nodiscard]] Content of_routine(std::size_t routine, std::span<const MachineBlock> blocks);
  [[nodiscard]] Content of_datum(std::size_t datum);
  /// Of a body that is made from the routine `symbol`.
  [[nodiscard]] Content of_body(SymbolId symbol, const Body& body);

  /// The key of the routine or datum that a use of `symbol` leads to, or `anonymous`.
  [[nodiscard]] Digest key_of(SymbolId symbol) const;

 private:
  struct Walk;

  [[nodiscard]] Walk start_walk(SymbolId root, Digest shape);
  void follow(const Body& body, Walk& walk);
  [[nodiscard]] Content finish(Walk& walk);

  const Assembly& assembly_;
  std::vector<Digest> keys_;
  std::vector<Digest> data_shapes_;
  std::vector<std::uint32_t> visit_numbers_;  ///< Of each datum in the current walk, or 0.
};

}  // namespace paretest::instrument
