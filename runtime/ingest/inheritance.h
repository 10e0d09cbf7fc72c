#pragma once

// The cases that a run leaves out pass no state on, so the recordings of the others cannot show
// what they would have inherited. This carries it over from their earlier recordings.

#include <map>
#include <memory>

#include "recording/assemble.h"
#include "recording/changes.h"

namespace paretest {

class Inheritance {
 public:
  explicit Inheritance(const FunctionCatalog& catalog) : catalog_(catalog) {}

  /// Completes `now`, which comes from a run without all the cases of its launch, from `before`.
  /// `finder` must know the functions of `before`.
  void carry(const Recording& before, CaseRecording& now, ChangeFinder& finder);

 private:
  using Version = std::shared_ptr<const ProgramVersion>;

  const FunctionCatalog& catalog_;
  std::map<Version, Version> mixed_versions_;
};

}  // namespace paretest
