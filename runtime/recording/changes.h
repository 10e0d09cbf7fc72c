#pragma once

#include <string>
#include <vector>

#include "recording/function_catalog.h"
#include "recording/workspace.h"

namespace paretest {

/// How a change reaches a test, from the least likely to break it to the most.
enum class Reach {
  none,      ///< Nothing that it depends on has changed.
  unknown,   ///< No change is seen, but its recording is incomplete.
  indirect,  ///< Through start-up code, linking or state that tests share.
  direct,    ///< It executed changed code, or read a changed input.
};

struct Change {
  Reach reach = Reach::none;
  std::string reason;                 ///< "executes Cart::add(Item), which changed".
  std::vector<FunctionId> functions;  ///< The changed functions that reach it.
  std::vector<std::string> inputs;    ///< The changed inputs that reach it, as portable paths.
};

/// Compares recordings with the build on disk. Examines each shared footprint once.
class ChangeFinder {
 public:
  ChangeFinder(Workspace& workspace, const FunctionCatalog& catalog);

  [[nodiscard]] Change since(const Recording& recording);
};

}  // namespace paretest
