#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "recording/footprints.h"
#include "recording/function_catalog.h"
#include "recording/inputs.h"
#include "recording/workspace.h"
#include "spool/trace.h"

namespace paretest {

struct CaseRecording {
  Recording recording;
  std::optional<Instructions> instructions;  ///< Its own, with call weights. Unknown is never 0.
  /// As in steering.h, with those of its suite. Empty unless its launch can run other cases too.
  std::vector<Digest> global_users;
};

/// Turns the traces of one run into recordings.
class Assembler {
 public:
  Assembler(Workspace& workspace, FunctionCatalog& catalog, Microseconds run_started_us);
  ~Assembler();

  /// One recording for each of `trace.cases`. What cannot be known is marked in a footprint.
  /// `may_be_shared` says that its launch can run other cases too, whether or not it did.
  [[nodiscard]] std::vector<CaseRecording> assemble(const Trace& trace, bool may_be_shared);

 private:
  struct LoadedProgram;
  class Process;

  [[nodiscard]] LoadedProgram& program_of(const Trace& trace);

  Workspace& workspace_;
  FunctionCatalog& catalog_;
  InputFinder inputs_;
  FootprintPool pool_;
  std::map<std::string, std::unique_ptr<LoadedProgram>> programs_;  ///< By their loaded files.
};

}  // namespace paretest
