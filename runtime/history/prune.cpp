#include "history/prune.h"

#include <algorithm>
#include <map>

#include "history/compaction.h"
#include "history/evidence.h"
#include "history/recording_store.h"

namespace paretest {
namespace {

// A budget can leave a launch out for many runs, so only time tells that it is gone. One that is
// forgotten by mistake counts as new, and runs.
constexpr Microseconds stale_after_us = Microseconds{30} * 24 * 3600 * 1'000'000;

/// Returns, for each configuration, when the newest of the runs that are not kept started.
std::map<std::string, Microseconds> drop_results(History& history, const Retention& retention,
                                                 Microseconds today_us, Pruned& pruned) {
  const TestNames names(history);
  Evidence evidence(history, names);
  evidence.complete();
  Query drop(history, "DELETE FROM run_results WHERE run_id = ?");
  std::map<std::string, std::uint64_t> newer_runs;
  std::map<std::string, Microseconds> horizons;
  for (auto run = evidence.runs().rbegin(); run != evidence.runs().rend(); ++run) {
    const bool is_among_last = newer_runs[run->configuration]++ < retention.last_runs.value_or(0);
    const bool is_young =
        retention.max_age_us && today_us - run->started_us <= *retention.max_age_us;
    if (is_among_last || is_young) continue;
    horizons.try_emplace(run->configuration, run->started_us);
    drop.run(run->id);
    pruned.runs += history.getChanges();
  }
  return horizons;
}

/// Returns their number.
std::size_t drop_launches(History& history, const std::string& configuration,
                          Microseconds until_us) {
  Query(history, "DELETE FROM launch WHERE configuration = ? AND last_run_us <= ?")
      .run(configuration, until_us);
  const std::size_t count = history.getChanges();
  history.exec("DELETE FROM test_state WHERE launch_id NOT IN (SELECT id FROM launch)");
  return count;
}

}  // namespace

Pruned prune_history(const fs::path& path, const Retention& retention, Microseconds today_us) {
  Pruned pruned;
  require_history(path, [&](History&) { pruned.bytes_before = fs::file_size(path); });
  update_history(path, [&](History& history) {
    if (retention.last_runs || retention.max_age_us) {
      for (const auto& [configuration, horizon_us] :
           drop_results(history, retention, today_us, pruned)) {
        pruned.launches +=
            drop_launches(history, configuration, std::min(horizon_us, today_us - stale_after_us));
      }
    }
    RecordingStore(history).drop_unused();
    pruned.functions = tidy_catalog(history, Tidying::now);
    Query(history, "SELECT count(*) FROM run_results").next(pruned.runs_with_detail);
  });
  shrink_history(path);
  pruned.bytes_after = fs::file_size(path);
  return pruned;
}

}  // namespace paretest
