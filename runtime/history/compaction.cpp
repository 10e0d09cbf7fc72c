#include "history/compaction.h"

#include <algorithm>
#include <tuple>

#include "history/recording_store.h"

namespace paretest {
namespace {

// Reading this many takes about a millisecond.
constexpr std::size_t negligible_functions = 2000;

struct StoredRecording {
  std::int64_t launch_id = 0;
  std::int64_t test_id = 0;
  Recording recording;
};

/// Returns the number of functions that are left.
std::size_t compact(History& history) {
  const FunctionCatalog all = read_catalog(history);
  FunctionCatalog used;
  Translator translator(all, used);
  std::vector<StoredRecording> tests;
  RecordingStore old_objects(history);
  Query rows(history, "SELECT launch_id, test_id, recording FROM test_state");
  StoredRecording row;
  for (Blob ids; rows.next(row.launch_id, row.test_id, ids);) {
    row.recording = translator.translate(old_objects.load(ids.bytes, all.size()));
    tests.push_back(row);
  }
  if (used.size() == all.size()) return used.size();

  history.exec("DELETE FROM function; DELETE FROM object");
  write_catalog(history, used);
  RecordingStore new_objects(history);
  Query update(history, "UPDATE test_state SET recording = ? WHERE launch_id = ? AND test_id = ?");
  for (const StoredRecording& test : tests) {
    update.run(Blob{new_objects.store(test.recording)}, test.launch_id, test.test_id);
  }
  return used.size();
}

}  // namespace

Recording Translator::translate(Recording recording) {
  for (Part& part : recording.parts) {
    const std::vector<BlockWord>& words = part.footprint->blocks;
    if (!words.empty() && words.back().function < common_) continue;
    SharedFootprint& translated = translated_[part.footprint];
    if (!translated) {
      Footprint footprint = *part.footprint;
      for (BlockWord& blocks : footprint.blocks) {
        const FunctionVersion& function = from_[blocks.function];
        const std::optional<FunctionId> listed = into_.find(function.fingerprint);
        blocks.function = listed ? *listed : into_.intern(function);
      }
      std::ranges::sort(footprint.blocks, {}, [](const BlockWord& blocks) {
        return std::tuple(blocks.function, blocks.word);
      });
      translated = std::make_shared<const Footprint>(std::move(footprint));
    }
    part.footprint = translated;
  }
  return recording;
}

std::size_t tidy_catalog(History& history, Tidying when) {
  std::size_t size = 0;
  std::size_t in_use = 0;
  Query(history,
        "SELECT (SELECT coalesce(max(id) + 1, 0) FROM function), functions_in_use FROM catalog")
      .next(size, in_use);
  const bool is_first = in_use == 0 && when != Tidying::now;
  const std::size_t allowance = when == Tidying::when_due ? in_use / 4 : in_use;
  if (!is_first && when != Tidying::now && size < in_use + allowance + negligible_functions)
    return 0;
  in_use = is_first ? size : compact(history);
  Query(history, "UPDATE catalog SET functions_in_use = ?1 WHERE functions_in_use != ?1")
      .run(in_use);
  return size - in_use;
}

}  // namespace paretest
