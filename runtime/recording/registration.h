#pragma once

// Some test names do not say what they run. "Stack/0.Pops" is whichever type comes first in a list,
// and a test made by testing::RegisterTest gets its arguments from its caller. Only an initialiser
// changes when these do, and a changed initialiser affects no test by itself, or each new TEST
// would. So such tests depend on the code that registers them.

#include <map>
#include <string>
#include <vector>

#include "recording/code_index.h"

namespace paretest {

/// Whether this is a function that registers a typed test for a list of types, which it names.
[[nodiscard]] bool registers_types(std::string_view symbol);

/// The functions of that kind which initialisers call. The others handle the rest of a list.
[[nodiscard]] std::vector<FunctionIndex> type_list_heads(const Program& program);

class Registrations {
 public:
  Registrations(CodeIndex& index, FootprintPool& pool);

  /// The start-up code that decides what the case does, or null if its name does.
  [[nodiscard]] SharedFootprint of_case(const std::string& name, const Footprint& own);

 private:
  [[nodiscard]] SharedFootprint of_typed_case(std::string_view fixture, std::string_view test,
                                              std::string_view unit);
  [[nodiscard]] SharedFootprint footprint_of(const std::vector<FunctionIndex>& functions);

  CodeIndex& index_;
  FootprintPool& pool_;
  std::vector<FunctionIndex> initialisers_;
  std::vector<FunctionIndex> factories_;  ///< Those that testing::RegisterTest makes. Ascending.
  SharedFootprint all_initialisers_;
  std::map<std::string, SharedFootprint> typed_cases_;
};

}  // namespace paretest
