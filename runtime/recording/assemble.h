#pragma once

#include <optional>
#include <vector>

#include "recording/function_catalog.h"
#include "recording/workspace.h"
#include "spool/trace.h"

namespace paretest {

struct CaseRecording {
  Recording recording;
  std::optional<Instructions> instructions;  ///< Its own, with call weights. Unknown is never 0.
};

/// Turns the traces of one run into recordings.
class Assembler {
 public:
  Assembler(Workspace& workspace, FunctionCatalog& catalog, Microseconds run_started_us);

  /// One recording for each of `trace.cases`. What cannot be known is marked in a footprint.
  [[nodiscard]] std::vector<CaseRecording> assemble(const Trace& trace);
};

}  // namespace paretest
