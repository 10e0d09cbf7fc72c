#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "program/program.h"

namespace paretest {

/// Code that can alter any test without being executed by it or reaching it through a global.
struct Effect {
  FunctionIndex function = 0;
  Digest digest = 0;
};

/// Finds, in the program's order of initialisation:
/// - initialisers that call through a pointer, or call uninstrumented code that is not
///   self-contained, such as setenv or AddGlobalTestEnvironment;
/// - functions that replace one that uninstrumented code uses, such as malloc, operator new or
/// main;
/// - SetUpTestSuite and its kin, where an initialiser hands them to GoogleTest itself.
/// It needs no recording, so it also finds code that has never run.
[[nodiscard]] std::vector<Effect> find_effects(const Program& program,
                                               const std::unordered_set<std::string>& replaceable);

/// Whether a function can act other than on its arguments and the globals that it names: it calls
/// through a pointer, or calls uninstrumented code that is not self-contained.
[[nodiscard]] bool escapes(const Program& program, FunctionIndex function);

/// `roots` and all that they reach by direct calls among the functions that `admit` accepts.
template <typename Admit>
[[nodiscard]] std::vector<FunctionIndex> call_tree(const Program& program,
                                                   std::vector<FunctionIndex> roots, Admit admit) {
  std::unordered_set<FunctionIndex> seen(roots.begin(), roots.end());
  for (std::size_t next = 0; next < roots.size(); ++next) {
    for (const FunctionIndex callee : program.callees(roots[next])) {
      if (admit(callee) && seen.insert(callee).second) roots.push_back(callee);
    }
  }
  return roots;
}

}  // namespace paretest
