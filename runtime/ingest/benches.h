#pragma once

// Turning traces into recordings is most of the work of storing a run, and different programs can
// have it done at once. Nothing that reads a program is thread-safe, so each thread has a bench of
// its own. The first adds to the catalog itself, and the others to copies.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ingest/observation.h"
#include "recording/changes.h"

namespace paretest {

class Benches {
 public:
  /// For each trace of a launch, a recording for each case.
  using Recordings = std::vector<std::vector<CaseRecording>>;

  /// Assembles all the traces of `evidence`, adding their functions to `catalog`, and frees their
  /// cases' counts. Calls `meanwhile` on some thread, which must leave the catalog alone. Build and
  /// catalog must outlive the benches.
  Benches(const Build& build, FunctionCatalog& catalog, Microseconds run_started_us,
          std::span<LaunchEvidence> evidence, const std::function<void()>& meanwhile);
  ~Benches();

  // `launch` indexes the evidence.
  [[nodiscard]] Recordings& recordings(std::size_t launch) { return recordings_[launch]; }
  /// The one that has read the launch's program already.
  [[nodiscard]] Workspace& workspace(std::size_t launch);
  /// Likewise. Only for recordings whose functions the catalog had at the start.
  [[nodiscard]] ChangeFinder& finder(std::size_t launch);

 private:
  struct Bench;

  void translate(const Bench& bench, FunctionCatalog& catalog, std::size_t common);

  std::vector<FunctionCatalog> copies_;
  std::vector<std::unique_ptr<Bench>> benches_;
  std::vector<Bench*> bench_of_;
  std::vector<Recordings> recordings_;
};

}  // namespace paretest
