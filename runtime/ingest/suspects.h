#pragma once

// Names the changed functions and inputs that may have caused the failures of one run.

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "history/runs.h"
#include "recording/changes.h"

namespace paretest {

/// Keeps the changed functions that the test itself executed, if there are any. Those that reach
/// it through start-up code or shared state reach most tests, and would make all failures alike.
void keep_likely_suspects(std::vector<FunctionId>& functions, const Recording& recording);

class Suspects {
 public:
  explicit Suspects(const FunctionCatalog& catalog) : catalog_(catalog) {}

  /// Notes a test that passed in spite of `change`.
  void add_pass(const Change& change);

  /// The names of what `change` holds, for a test that failed with this recording.
  [[nodiscard]] std::vector<std::string> name(const Change& change, const Recording& recording,
                                              Workspace& workspace);

  /// Adds what can only be known once every test of the run has been seen.
  void complete(Failure& failure);

 private:
  void note_source(const std::string& name, FunctionId function, const Recording& recording,
                   Workspace& workspace);

  const FunctionCatalog& catalog_;
  std::unordered_map<FunctionId, std::string> names_;
  std::unordered_map<std::string, FunctionId> functions_;
  std::unordered_map<std::string, Digest> sources_;
  std::unordered_map<Digest, std::set<std::string>> twins_;  ///< By source.
  std::unordered_map<FunctionId, std::uint32_t> function_passes_;
  std::unordered_map<std::string, std::uint32_t> input_passes_;
};

}  // namespace paretest
