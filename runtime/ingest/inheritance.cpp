#include "ingest/inheritance.h"

#include <algorithm>

namespace paretest {
namespace {

// Bounds what a recording gathers over a long series of partial runs.
constexpr std::size_t most_parts = 200;

/// Whether `now` has inherited today's version of all that `change` names. If not, the case that
/// does that work was left out.
bool has_inherited_anew(const Recording& now, const Change& change, const FunctionCatalog& catalog,
                        ChangeFinder& finder) {
  const auto has_inherited = [&](const auto& holds) {
    return std::ranges::any_of(now.parts, [&](const Part& part) {
      return part.role == Role::shared_state && holds(*part.footprint);
    });
  };
  const auto has_new_function = [&](FunctionId old) {
    const std::optional<Digest> fingerprint = finder.fingerprint_today(old, now.program);
    // A function cannot go unless its caller changes.
    if (!fingerprint) return true;
    const std::optional<FunctionId> id = catalog.find(*fingerprint);
    return id && has_inherited([&](const Footprint& work) { return has_function(work, *id); });
  };
  const auto has_new_input = [&](const std::string& path) {
    return has_inherited([&](const Footprint& work) {
      return std::ranges::contains(work.inputs, path, &Input::path);
    });
  };
  return std::ranges::all_of(change.functions, has_new_function) &&
         std::ranges::all_of(change.inputs, has_new_input);
}

/// Returns whether all that `before` inherited is unchanged, and is now in `now`. Changed work is
/// kept until it is inherited anew, so that the test stays affected until both cases have run.
bool keep_inherited(const Recording& before, Recording& now, const FunctionCatalog& catalog,
                    ChangeFinder& finder) {
  const Recording fresh = now;
  bool is_whole = !has_role(before, Role::unplaced) || before.program->digest != 0;
  for (const Part& part : before.parts) {
    const auto same = [&](const Part& other) {
      return other.role == part.role && *other.footprint == *part.footprint;
    };
    if (part.role != Role::shared_state || std::ranges::any_of(now.parts, same)) continue;
    const Recording inherited{before.program, {part}};
    const Change change = finder.since(inherited, Grain::functions);
    const bool has_changed = change.reach > Reach::unknown;
    const bool has_room = now.parts.size() < most_parts;
    if (has_room && !(has_changed && has_inherited_anew(fresh, change, catalog, finder))) {
      now.parts.push_back(part);
    }
    is_whole &= has_room && !has_changed;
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
  const bool is_whole = keep_inherited(before, now.recording, catalog_, finder);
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
