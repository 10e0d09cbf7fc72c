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

/// The rest may come from other cases, which did not run.
SharedFootprint without(const Change& change, const Footprint& work) {
  Footprint rest = work;
  std::erase_if(rest.blocks, [&](const BlockWord& word) {
    return std::ranges::binary_search(change.functions, word.function);
  });
  std::erase_if(rest.inputs, [&](const Input& input) {
    return std::ranges::binary_search(change.inputs, input.path);
  });
  return std::make_shared<const Footprint>(std::move(rest));
}

/// Returns whether there was room for all of it.
bool keep_inherited(const Recording& before, Recording& now, const FunctionCatalog& catalog,
                    ChangeFinder& finder) {
  const Recording fresh = now;
  for (Part part : before.parts) {
    if (part.role != Role::shared_state) continue;
    const Change change = finder.since({before.program, {part}}, Grain::functions);
    const bool has_changed = change.reach > Reach::unknown;
    // If it is kept as it was, the test stays affected until both cases have run.
    const bool is_stale = has_changed && !has_inherited_anew(fresh, change, catalog, finder);
    if (has_changed && !is_stale) part.footprint = without(change, *part.footprint);
    const auto same = [&](const Part& other) {
      return other.role == part.role && *other.footprint == *part.footprint;
    };
    if (is_empty(*part.footprint) || std::ranges::any_of(now.parts, same)) continue;
    if (now.parts.size() >= most_parts) return false;
    now.parts.push_back(part);
    if (is_stale && now.program->digest != 0) {
      ProgramVersion mixed = *now.program;
      mixed.digest = 0;
      now.program = std::make_shared<const ProgramVersion>(std::move(mixed));
    }
  }
  return true;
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

void carry_inheritance(const Recording& before, CaseRecording& now, const FunctionCatalog& catalog,
                       ChangeFinder& finder) {
  if (!now.recording.program) return;
  const bool is_whole = keep_inherited(before, now.recording, catalog, finder);
  if (is_whole && now.global_users.empty()) return;
  // It may also have found its globals in an unusual state.
  static const auto varying = std::make_shared<const Footprint>(Footprint{.may_vary = true});
  now.recording.parts.push_back(
      {is_whole && is_placed(before, now, catalog) ? Role::steered : Role::unplaced, varying});
}

}  // namespace paretest
