#pragma once

#include <string>
#include <vector>

#include "instrument/origin.h"

namespace paretest::instrument {

/// The command line that a compiler gives `as`.
struct AssemblerCall {
  explicit AssemblerCall(const std::vector<std::string>& words);

  std::vector<std::string> options;
  std::vector<std::string> inputs;  ///< None for standard input.
  std::string output = "a.out";
  bool only_asks = false;  ///< For a version or for help.
  bool is_64_bit = true;
};

/// Makes the object with counters, or else with a record of why it has none. Returns false, having
/// printed nothing, if neither assembles. Standard input can then still be read from its start.
[[nodiscard]] bool assemble_with_table(const std::string& assembler, const AssemblerCall& call,
                                       const Origin& origin);

/// Assembles clang's output as it is, with clang's own assembler if the real one rejects it.
/// Returns false, having printed nothing, if both do or the caller is not clang.
[[nodiscard]] bool assemble_unchanged_for_clang(const std::string& assembler,
                                                const AssemblerCall& call);

}  // namespace paretest::instrument
