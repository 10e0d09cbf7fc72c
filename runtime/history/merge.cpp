#include "history/merge.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <exception>
#include <map>
#include <tuple>

#include "history/compaction.h"
#include "history/deal.h"
#include "history/ledger.h"
#include "history/merge_states.h"
#include "history/query.h"
#include "support/user_error.h"

namespace paretest {
namespace {

struct Source {
  fs::path path;
  std::map<std::string, Run> last_shards;  ///< By configuration, unless superseded.
  std::vector<std::pair<Microseconds, Digest>> runs;
};

/// A job can go on after its shard, as by running its failed tests again.
bool supersedes(const Run& run, const Run& shard) {
  return run.kind != RunKind::imported &&
         (run.build_stamp != shard.build_stamp || run.tests_total >= shard.tests_total);
}

Source examine(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) {
    throw UserError{ExitCode::bad_input,
                    fmt::format("cannot merge {}: {}", path.string(),
                                absent ? absent.message() : "it is not a file"),
                    "name history files, such as .paretest/history.db"};
  }
  Source source{path};
  read_history(path, [&](History& history) {
    for (const Run& run : read_runs(history)) {
      source.runs.emplace_back(run.started_us, run.uid);
      const auto shard = source.last_shards.find(run.configuration);
      if (run.deal != 0) {
        source.last_shards[run.configuration] = run;
      } else if (shard != source.last_shards.end() && supersedes(run, shard->second)) {
        source.last_shards.erase(shard);
      }
    }
  });
  return source;
}

/// Returns the number of runs that `into` lacked. Those that it has pruned get their detail back.
std::size_t copy_runs(History& from, History& into, TestNames& into_names) {
  const TestNames from_names(from);
  std::vector<std::optional<TestId>> ids(from_names.size());
  const auto translated = [&](auto items) {
    for (auto& item : items) {
      const std::string& name = from_names[item.test];
      if (!ids[item.test]) ids[item.test] = into_names.intern(name);
      item.test = *ids[item.test];
    }
    return items;
  };
  std::size_t added = 0;
  Query find(into, "SELECT id FROM run WHERE uid = ?");
  for (const Run& run : read_runs(from)) {
    RunId id = 0;
    if (!find.with(run.uid).next(id)) {
      id = add_run(into, run, {}, translated(read_failures(from, run.id)));
      ++added;
    }
    if (!has_results(into, id) && has_results(from, run.id)) {
      write_results(into, id, translated(read_results(from, run.id)));
    }
  }
  return added;
}

/// With both files open, an error of writing or locking can only be about `into`.
void copy_from(const fs::path& path, History& into, TestNames& names, Merged& merged) {
  std::exception_ptr trouble_with_into;
  read_history(path, [&](History& from) {
    try {
      merged.runs_added += copy_runs(from, into, names);
      copy_evidence(from, into, names);
      merged.states_changed += merge_states(from, into, names);
    } catch (const SQLite::Exception& error) {
      if (error.getErrorCode() == SQLITE_ERROR || error.getErrorCode() == SQLITE_CORRUPT) throw;
      trouble_with_into = std::current_exception();
    }
  });
  if (trouble_with_into) std::rethrow_exception(trouble_with_into);
}

/// Whether `run` is from the history that all the sources started with, and have since added to.
bool is_inherited(const Run& run, std::span<const Source> sources) {
  const auto holds_it = [&](const Source& source) {
    return std::ranges::count(source.runs, std::pair(run.started_us, run.uid)) > 0;
  };
  return std::ranges::all_of(sources, holds_it) && sources.front().runs != sources.back().runs;
}

std::vector<IncompleteShards> find_incomplete(std::span<const Source> sources,
                                              std::span<const Run> runs) {
  std::vector<std::pair<const Source*, const Run*>> last_shards;
  for (const Source& source : sources) {
    for (const auto& [configuration, run] : source.last_shards) {
      if (missing_shards(run, runs).empty() || is_inherited(run, sources)) continue;
      last_shards.emplace_back(&source, &run);
    }
  }
  std::vector<IncompleteShards> sets;
  std::vector<Digest> reported;
  for (const auto& [source, run] : last_shards) {
    if (std::ranges::count(reported, run->deal) > 0) continue;
    reported.push_back(run->deal);
    IncompleteShards& set = sets.emplace_back(IncompleteShards{
        source->path, run->configuration, run->shard_count, missing_shards(*run, runs)});
    for (const auto& [other_source, other] : last_shards) {
      set.disagreed |= other->configuration == run->configuration &&
                       (other->deal != run->deal || other->commit != run->commit) &&
                       std::ranges::binary_search(set.missing, other->shard);
    }
  }
  return sets;
}

}  // namespace

Merged merge_histories(const fs::path& into, std::span<const fs::path> others) {
  std::vector<Source> sources;
  for (const fs::path& path : others) sources.push_back(examine(path));
  // Ids are given in the order of arrival, so that is made independent of the command line.
  std::ranges::sort(sources, {},
                    [](const Source& source) { return std::tie(source.runs, source.path); });

  Merged merged;
  update_history(into, [&](History& history) {
    TestNames names(history);
    for (const Source& source : sources) {
      std::error_code differ;
      if (!fs::equivalent(source.path, into, differ))
        copy_from(source.path, history, names, merged);
    }
    rebuild_ledger(history);
    if (merged.runs_added > 0) {
      // All the shards that start from here will plan alike, whatever is missing.
      history.exec("DELETE FROM deal");
      tidy_catalog(history, Tidying::when_due);
    }
    const std::vector<Run> runs = read_runs(history);
    merged.runs = runs.size();
    merged.incomplete = find_incomplete(sources, runs);
  });
  return merged;
}

}  // namespace paretest
