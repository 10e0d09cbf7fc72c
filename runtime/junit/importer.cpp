#include "junit/importer.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "history/ledger.h"
#include "support/secrets.h"

namespace paretest {
namespace {

/// GoogleTest names a report after its program, with "_2" and so on for later ones. Returns empty
/// if the program is in doubt: the ledger then finds each case by its name.
std::string program_of(const fs::path& file, const Build& build) {
  const std::string stem = file.stem().string();
  const std::size_t digits = stem.find_last_not_of("0123456789");
  const bool is_numbered = digits != std::string::npos && stem[digits] == '_';
  for (const std::string& name : {stem, is_numbered ? stem.substr(0, digits) : stem}) {
    for (const Target& target : build.targets) {
      if (target.is_test && target.file.filename() == name) return target.name;
    }
  }
  if (std::ranges::count(build.targets, true, &Target::is_test) != 1) return {};
  return std::ranges::find(build.targets, true, &Target::is_test)->name;
}

Microseconds modified_us(const fs::path& file) {
  if (std::error_code unknown; !fs::is_regular_file(file, unknown)) return now_us();
  const auto time = std::chrono::file_clock::to_sys(fs::last_write_time(file));
  return std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
}

void add_report(History& history, TestNames& names, const Build& build, const JunitReport& report,
                const std::string& program, Run run, ImportCounts& counts) {
  const SecretMask mask;
  std::vector<Result> results;
  std::vector<Failure> failures;
  std::set<TestId> tests;
  std::set<TestId> failed;
  for (const JunitResult& read : report.results) {
    const TestId test =
        names.intern(read.is_case && !program.empty() ? program + ":" + read.name : read.name);
    Result result{test, read.outcome, Novelty::unknown, read.wall_us};
    if (!report.repeats_are_retries) result.launch = results.size();
    results.push_back(result);
    tests.insert(test);
    run.testing_us += read.wall_us;
    if (read.outcome == Outcome::passed || read.outcome == Outcome::skipped) continue;
    failed.insert(test);
    failures.push_back(
        {test, read.outcome, mask.apply(read.message), shown_path(build.portable(read.location))});
  }
  run.tests_run = run.tests_total = tests.size();
  run.tests_failed = failed.size();
  run.full_us = run.testing_us;
  write_verdicts(history, add_run(history, run, results, failures), results, names.size());
  ++counts.runs;
  counts.results += tests.size();
  counts.failures += failed.size();
}

}  // namespace

ImportCounts import_junit(const Build& build, std::span<const std::string> files,
                          const ImportDetails& details) {
  std::vector<JunitReport> reports;
  for (const std::string& file : files) reports.push_back(read_junit(file));

  ImportCounts counts;
  update_history(build.history, [&](History& history) {
    TestNames names(history);
    std::set<Microseconds> starts_us;
    for (const Run& run : read_runs(history)) starts_us.insert(run.started_us);
    for (std::size_t index = 0; index < files.size(); ++index) {
      const JunitReport& report = reports[index];
      if (report.results.empty() || has_run(history, report.uid)) {
        ++(report.results.empty() ? counts.empty_files : counts.known_files);
        continue;
      }
      Run run{.uid = report.uid,
              .kind = RunKind::imported,
              .configuration = build.configuration,
              .started_us = report.started_us ? *report.started_us : modified_us(files[index]),
              .commit = details.commit,
              .branch = details.branch};
      // CTest's timestamps are whole seconds. Within one, runs keep the order of their import.
      while (!starts_us.insert(run.started_us).second) ++run.started_us;
      const std::string program =
          details.program.empty() ? program_of(files[index], build) : details.program;
      add_report(history, names, build, report, program, run, counts);
    }
    if (counts.runs > 0) rebuild_ledger(history);
  });
  return counts;
}

}  // namespace paretest
