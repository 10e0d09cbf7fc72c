#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "program/module_file.h"

namespace paretest {

/// The source lines of one function, block by block.
struct FunctionLines {
  std::vector<SourceLine> lines;
  std::vector<std::uint32_t> block_starts = {0};  ///< In `lines`, with the end of the last block.

  /// Empty for a block that the function does not have.
  [[nodiscard]] std::span<const SourceLine> of_block(std::size_t block) const;
};

/// Numbers the source files of a program, and decodes lines in those numbers.
class SourceLines {
 public:
  /// The modules must outlast it. Throws MalformedBytes, as decode() does.
  explicit SourceLines(std::span<const std::shared_ptr<const ModuleFile>> modules);

  [[nodiscard]] std::span<const std::string> files() const { return files_; }

  /// Appends the blocks of one definition.
  void decode(std::size_t module, const instrument::Definition& function, FunctionLines& out) const;

  /// The first line of its first block, without decoding the rest.
  [[nodiscard]] std::optional<SourceLine> first_line(std::size_t module,
                                                     const instrument::Definition& function) const;

 private:
  std::span<const std::shared_ptr<const ModuleFile>> modules_;
  std::vector<std::string> files_;
  /// For each module, each of its units and each file of that: the index in `files_`.
  std::vector<std::vector<std::vector<std::uint32_t>>> indexes_;
};

}  // namespace paretest
