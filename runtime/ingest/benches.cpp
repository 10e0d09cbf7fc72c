#include "ingest/benches.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "history/compaction.h"
#include "support/parallel.h"

namespace paretest {
namespace {

// Each reads the libraries that programs share once more.
constexpr int most_benches = 8;

/// The launches of each program. Those with the most cases come first, so that none ends late.
std::vector<std::vector<std::size_t>> by_program(std::span<const LaunchEvidence> evidence) {
  struct Batch {
    std::size_t cases = 0;
    std::vector<std::size_t> launches;
  };
  std::map<std::string_view, Batch> programs;
  for (std::size_t launch = 0; launch < evidence.size(); ++launch) {
    Batch& batch = programs[evidence[launch].launch->identity.executable];
    batch.launches.push_back(launch);
    for (const Trace& trace : evidence[launch].traces) batch.cases += trace.cases.size();
  }
  std::vector<Batch> sorted;
  sorted.reserve(programs.size());
  for (auto& [name, batch] : programs) sorted.push_back(std::move(batch));
  std::ranges::stable_sort(sorted, std::greater(), &Batch::cases);
  std::vector<std::vector<std::size_t>> batches;
  batches.reserve(sorted.size());
  for (Batch& batch : sorted) batches.push_back(std::move(batch.launches));
  return batches;
}

}  // namespace

struct Benches::Bench {
  Bench(const Build& build, FunctionCatalog& functions) : workspace(build), catalog(functions) {}

  Workspace workspace;
  FunctionCatalog& catalog;
  ChangeFinder finder{workspace, catalog};
  std::vector<std::size_t> launches;
};

Benches::Benches(const Build& build, FunctionCatalog& catalog, Microseconds run_started_us,
                 std::span<LaunchEvidence> evidence, const std::function<void()>& meanwhile)
    : bench_of_(evidence.size()), recordings_(evidence.size()) {
  const std::vector<std::vector<std::size_t>> batches = by_program(evidence);
  const std::size_t count =
      std::clamp<std::size_t>(batches.size(), 1, std::min(most_benches, core_count()));
  const std::size_t common = catalog.size();
  copies_.resize(count - 1);
  in_parallel(copies_.size(), [&](std::size_t copy) { copies_[copy] = catalog; });
  benches_.push_back(std::make_unique<Bench>(build, catalog));
  for (FunctionCatalog& copy : copies_) {
    benches_.push_back(std::make_unique<Bench>(build, copy));
  }

  std::atomic<std::size_t> next = 0;
  const auto work_at = [&](Bench& bench) {
    for (std::size_t batch = next++; batch < batches.size(); batch = next++) {
      // Fresh memory is much of the cost, so each program frees what the next can use.
      Assembler assembler(bench.workspace, bench.catalog, run_started_us);
      for (const std::size_t launch : batches[batch]) {
        bench.launches.push_back(launch);
        bench_of_[launch] = &bench;
        const bool may_be_shared = evidence[launch].launch->identity.only_test.empty();
        for (Trace& trace : evidence[launch].traces) {
          recordings_[launch].push_back(assembler.assemble(trace, may_be_shared));
          for (CaseTrace& test : trace.cases) test.activity.counts.clear();
        }
      }
      bench.workspace.forget_counters();
    }
  };
  // `meanwhile` is the second job, so that the largest program starts first on any number of cores.
  in_parallel(count + 1, [&](std::size_t job) {
    job == 1 ? meanwhile() : work_at(*benches_[job == 0 ? 0 : job - 1]);
  });
  for (std::size_t bench = 1; bench < count; ++bench) translate(*benches_[bench], catalog, common);
}

Benches::~Benches() = default;

void Benches::translate(const Bench& bench, FunctionCatalog& catalog, std::size_t common) {
  if (bench.catalog.size() == common) return;
  Translator translator(bench.catalog, catalog, common);
  for (const std::size_t launch : bench.launches) {
    for (std::vector<CaseRecording>& cases : recordings_[launch]) {
      for (CaseRecording& one : cases) one.recording = translator.translate(one.recording);
    }
  }
}

Workspace& Benches::workspace(std::size_t launch) {
  return bench_of_[launch]->workspace;
}

ChangeFinder& Benches::finder(std::size_t launch) {
  return bench_of_[launch]->finder;
}

}  // namespace paretest
