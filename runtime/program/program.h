#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/digest.h"
#include "support/files.h"

namespace paretest {

using FunctionIndex = std::uint32_t;

struct SourceLine {
  std::uint32_t file = 0;  ///< Indexes Program::files().
  std::uint32_t line = 0;
};

struct Function {
  Digest key = 0;          ///< Its identity across edits: its symbol, and its file if it is local.
  Digest fingerprint = 0;  ///< Its key, its instructions and all the data that they refer to.
  std::string_view symbol;
  std::uint32_t block_count = 0;  ///< Equal fingerprints have the same blocks in the same order.
};

/// What one counter counts.
struct Block {
  FunctionIndex function = 0;
  std::uint32_t index = 0;         ///< Within the function.
  std::uint32_t instructions = 0;  ///< Its own.
  std::uint32_t call_weight = 0;   ///< Estimated for its call into uninstrumented code, if any.
};

/// The instrumented code of one process: an executable and the libraries that it loads.
class Program {
 public:
  [[nodiscard]] std::span<const Function> functions() const;
  [[nodiscard]] std::optional<FunctionIndex> find_fingerprint(Digest fingerprint) const;
  [[nodiscard]] std::optional<FunctionIndex> find_key(Digest key) const;

  /// The block of a counter, or nothing if no table describes it. `module` is a position in the
  /// list that the program was read from.
  [[nodiscard]] std::optional<Block> block_at(std::size_t module, std::size_t counter) const;

  [[nodiscard]] std::span<const SourceLine> lines(FunctionIndex function,
                                                  std::uint32_t block) const;
  /// Portable paths, as Build::portable() writes them.
  [[nodiscard]] std::span<const std::string> files() const;

  /// Differs whenever anything that could alter the program's behaviour does.
  [[nodiscard]] Digest digest() const;
};

/// A symbol as people write it.
[[nodiscard]] std::string demangle(std::string_view symbol);

}  // namespace paretest
