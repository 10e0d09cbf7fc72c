#pragma once

#include <fmt/format.h>

#include <map>
#include <set>
#include <string>

#include "history/deal.h"
#include "history/ledger.h"
#include "history/suite_state.h"

namespace paretest {

inline std::string recording_text(const Recording& recording, const FunctionCatalog& catalog) {
  std::string text;
  if (const auto& program = recording.program) {
    text +=
        fmt::format("    program {} of {} with {}\n", program->digest,
                    fmt::join(program->modules, " "), fmt::join(program->product_functions, " "));
  }
  for (const auto& [role, footprint] : recording.parts) {
    std::set<std::string> items;
    for (const auto& [id, word, bits] : footprint->blocks) {
      const auto& [key, fingerprint, symbol, flow] = catalog[id];
      items.insert(fmt::format("{}/{}/{}{}[{}]={:x}", symbol, key, fingerprint, flow, word, bits));
    }
    for (const auto& [kind, path, digest] : footprint->inputs) {
      items.insert(fmt::format("{}/{}={}", path, static_cast<int>(kind), digest));
    }
    text += fmt::format("    role {}: {} ({}){}\n", static_cast<int>(role), fmt::join(items, " "),
                        footprint->unknown, footprint->may_vary ? "" : " steady");
  }
  return text;
}

inline std::string state_text(History& history, const TestNames& names,
                              const std::string& configuration) {
  const SuiteState state =
      read_suite_state(history, names, configuration, [](Digest) { return true; });
  std::string text;
  for (const auto& [key, launch] : std::map(state.launches.begin(), state.launches.end())) {
    text += fmt::format("launch {} {} of {}: overhead {} listed {} ran {}, {} cases at {}\n", key,
                        launch.name, configuration, launch.overhead_us, launch.listed,
                        launch.last_run_us, launch.cases.size(), launch.cases_us);
    for (const TestState& test : launch.tests) {
      text += fmt::format(
          "  {} {}: ran {} judged {} times {} {} {} instructions {} command {} inputs {}\n",
          test.name, name_of(test.outcome), test.last_run_us, test.judged_us, test.cpu_us,
          test.wait_us, test.suite_us, test.instructions.value_or(0), test.command,
          test.declared_inputs);
      text += recording_text(test.recording, state.catalog);
    }
  }
  if (const std::optional<Deal> deal = read_open_deal(history, configuration)) {
    text += fmt::format("deal {} on terms {}\n", deal->digest, deal->terms);
    for (const auto& share : deal->shares) text += fmt::format("  {}\n", fmt::join(share, " "));
  }
  return text;
}

inline std::string run_text(History& history, const TestNames& names, const Run& run) {
  std::multiset<std::string> lines;
  for (const Result& result : read_results(history, run.id)) {
    lines.insert(fmt::format("  {} {}: novelty {} times {} {} instructions {} rank {}\n",
                             names[result.test], name_of(result.outcome),
                             static_cast<int>(result.novelty), result.wall_us, result.cpu_us,
                             result.instructions.value_or(0), result.rank));
  }
  for (const Failure& failure : read_failures(history, run.id)) {
    lines.insert(fmt::format("  {} {} at {}: {}; suspects {} passed by {}\n", names[failure.test],
                             name_of(failure.outcome), failure.location, failure.message,
                             fmt::join(failure.suspects, " "),
                             fmt::join(failure.suspect_passes, " ")));
  }
  return fmt::format(
      "run {} of {} at {}: kind {} commit {} on {} build {} budget {} jobs {} shard {} {} {}\n"
      "  ran {} failed {} of {} kept {} times {} {} {} {} {} {} pace {} {}\n{}",
      run.uid, run.configuration, run.started_us, static_cast<int>(run.kind), run.commit,
      run.branch, run.build_stamp, run.budget, run.jobs, run.shard, run.shard_count, run.deal,
      run.tests_run, run.tests_failed, run.tests_total, run.coverage_kept.value_or(-1), run.full_us,
      run.begin_us, run.testing_us, run.finish_us, run.listing_us, run.gap_us, run.pace,
      run.contention, fmt::join(lines, ""));
}

inline std::string ledger_text(History& history, const TestNames& names) {
  Evidence evidence(history, names);
  const Ledger ledger = read_ledger(evidence);
  std::multiset<std::string> lines;
  for (const Fault& fault : ledger.faults) {
    std::set<std::string> tests;
    for (const TestId test : fault.tests()) tests.insert(names[test]);
    lines.insert(fmt::format("{} fault since run {}: {}\n", name_of(fault.state),
                             evidence.runs()[fault.first_run()].uid, fmt::join(tests, " ")));
  }
  for (const FlakyTest& flaky : ledger.flaky)
    lines.insert(fmt::format("flaky {}\n", names[flaky.test]));
  for (const Decision& decision : evidence.decisions()) {
    lines.insert(fmt::format("decision {} on {}: {}\n", static_cast<int>(decision.kind),
                             names[decision.test], decision.note));
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

/// All that a history means, without the ids that are local to its file.
inline std::string history_text(const fs::path& path) {
  std::string text;
  require_history(path, [&](History& history) {
    const TestNames names(history);
    std::set<std::string> configurations;
    for (const Run& run : read_runs(history)) {
      text += run_text(history, names, run);
      configurations.insert(run.configuration);
    }
    for (const std::string& name : configurations) text += state_text(history, names, name);
    text += ledger_text(history, names);
  });
  return text;
}

}  // namespace paretest
