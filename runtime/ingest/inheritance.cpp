#include "ingest/inheritance.h"

#include <algorithm>

namespace paretest {
namespace {

// Bounds what a recording gathers over a long series of partial runs.
constexpr std::size_t most_parts = 200;

/// Returns whether `now` then holds all that `before` inherited. Work that has changed is dropped,
/// since only a run of all the earlier cases can show what has taken its place.
bool keep_inherited(const Recording& before, Recording& now, ChangeFinder& finder) {
  bool is_whole = true;
  for (const Part& part : before.parts) {
    const auto same = [&](const Part& other) {
      return other.role == part.role && *other.footprint == *part.footprint;
    };
    if (part.role != Role::shared_state || std::ranges::any_of(now.parts, same)) continue;
    const Recording inherited{before.program, {part}};
    const bool is_kept = now.parts.size() < most_parts &&
                         finder.since(inherited, Grain::functions).reach <= Reach::unknown;
    if (is_kept) now.parts.push_back(part);
    is_whole &= is_kept;
  }
  return is_whole;
}

/// Whether the test has once run after all the others while it touched the globals that it does
/// now.
bool is_placed(const Recording& before, const CaseRecording& now, const FunctionCatalog& catalog) {
  const auto ran_before = [&](Digest fingerprint) {
    const std::optional<FunctionId> id = catalog.find(fingerprint);
    return id && covers(before, *id);
  };
  return !has_role(before, Role::unplaced) && std::ranges::all_of(now.global_users, ran_before);
}

}  // namespace

void Inheritance::carry(const Recording& before, CaseRecording& now, ChangeFinder& finder) {
  if (!now.recording.program) return;
  const bool is_whole = keep_inherited(before, now.recording, finder);
  if (is_whole && now.global_users.empty()) return;
  if (!is_whole) {
    // It matches no one build, so any earlier case that runs without it leaves it behind.
    std::shared_ptr<const ProgramVersion>& mixed = mixed_versions_[now.recording.program];
    if (!mixed) {
      const ProgramVersion& version = *now.recording.program;
      mixed = std::make_shared<const ProgramVersion>(version.modules, 0, version.product_functions);
    }
    now.recording.program = mixed;
  }
  // It may also have found its globals in an unusual state.
  static const auto varying = std::make_shared<const Footprint>(Footprint{.may_vary = true});
  now.recording.parts.push_back(
      {is_whole && is_placed(before, now, catalog_) ? Role::steered : Role::unplaced, varying});
}

}  // namespace paretest
