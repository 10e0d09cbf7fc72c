#include "recording/changes.h"

#include <fmt/core.h>

#include <algorithm>

#include "recording/file_digest.h"
#include "recording/footprints.h"
#include "recording/registration.h"
#include "recording/symbols.h"
#include "recording/untested.h"
#include "support/sort_unique.h"
#include "support/units.h"

namespace paretest {
namespace {

/// The words that go before "executes" or "reads".
std::string_view actor_of(Role role) {
  switch (role) {
    case Role::own:
    case Role::unplaced:
      return "";
    case Role::statics:
      return "uses a static variable whose initialiser ";
    case Role::suite:
      return "is in a suite whose set-up ";
    case Role::startup:
      return "is in a program whose start-up ";
    case Role::shared_state:
      return "shares state with an earlier test that ";
    case Role::steered:
      return "may take another path after other tests, and ";
  }
  return "";
}

std::string input_reason(const Input& input, Role role, const Build& build) {
  const std::string path = shown_path(input.path);
  switch (input.kind) {
    case InputKind::program:
      return fmt::format("{}runs {}, which changed", actor_of(role), path);
    case InputKind::library:
      return fmt::format("depends on {}, which changed", path);
    case InputKind::link:
      return fmt::format("depends on {}, whose link flags, libraries or uncounted code changed",
                         path);
    case InputKind::effects:
      return fmt::format(
          "depends on {}, in which code that acts on the whole process changed: an initialiser, or "
          "a replacement for a library's function",
          path);
    default:
      break;
  }
  if (!file_times(build.local(input.path))) {
    return fmt::format("{}reads {}, which is gone", actor_of(role), path);
  }
  if (input.kind == InputKind::presence) {
    return fmt::format("{}looks for {}, which has appeared", actor_of(role), path);
  }
  return fmt::format("{}reads {}, which changed", actor_of(role), path);
}

std::string unknown_reason(const std::string& why, Role role) {
  if (role != Role::shared_state) return "may depend on anything: " + why;
  return "shares state with an earlier test that may depend on anything: " + why;
}

}  // namespace

ChangeFinder::ChangeFinder(Workspace& workspace, const FunctionCatalog& catalog)
    : workspace_(workspace), catalog_(catalog) {}

ChangeFinder::Successor& ChangeFinder::successor_of(
    const std::shared_ptr<const ProgramVersion>& version) {
  const auto [entry, added] = successors_.try_emplace(version);
  Successor& successor = entry->second;
  if (added) {
    successor.program = workspace_.program(version->modules);
    successor.is_same = successor.program && successor.program->digest() == version->digest;
  }
  return successor;
}

ChangeFinder::Fate ChangeFinder::fate_of(FunctionId id, Successor& successor) const {
  if (id >= successor.fates.size()) successor.fates.resize(catalog_.size());
  Fate& fate = successor.fates[id];
  if (fate != Fate::unexamined) return fate;
  if (successor.program->find_fingerprint(catalog_[id].fingerprint)) return fate = Fate::same;
  return fate = successor.program->find_key(catalog_[id].key) ? Fate::changed : Fate::gone;
}

bool ChangeFinder::matters(FunctionId id, Role role, Successor& successor) const {
  const Fate fate = fate_of(id, successor);
  if (role == Role::startup) {
    // Each new or deleted TEST alters an initialiser. What else that does shows in the globals that
    // it sets, or among the program's effects. A function cannot go unless its caller changes.
    return fate == Fate::changed && !is_compiler_made_initialiser(catalog_[id].symbol);
  }
  if (role == Role::suite && fate == Fate::same && registers_types(catalog_[id].symbol)) {
    if (!successor.type_list_heads) successor.type_list_heads = type_list_heads(*successor.program);
    const std::vector<FunctionIndex>& heads = *successor.type_list_heads;
    const FunctionIndex function = *successor.program->find_key(catalog_[id].key);
    return !std::ranges::contains(heads, function);
  }
  return fate != Fate::same;
}

const std::string& ChangeFinder::name_of(FunctionId id) {
  std::string& name = names_[id];
  if (name.empty()) name = demangle(catalog_[id].symbol);
  return name;
}

std::string ChangeFinder::code_reason(const std::vector<FunctionId>& functions, Role role,
                                      Successor& successor) {
  // Name the function that the user is likeliest to have edited.
  const auto interest = [&](FunctionId id) {
    const FunctionVersion& function = catalog_[id];
    if (belongs_to_standard_library(function.symbol) || belongs_to_googletest(function.symbol)) {
      return 0;
    }
    const std::optional<FunctionIndex> now = successor.program->find_key(function.key);
    if (!now) return 1;
    return product_location(*successor.program, *now, workspace_.build()) ? 3 : 2;
  };
  FunctionId named = functions.front();
  int best = 0;
  for (auto id = functions.begin(); id != functions.end() && best < 3; ++id) {
    const int score = interest(*id);
    if (score > best) named = *id;
    best = std::max(best, score);
  }

  const std::string& symbol = catalog_[named].symbol;
  if (role == Role::suite && (registers_types(symbol) || is_compiler_made_initialiser(symbol))) {
    return "gets its type or arguments from start-up code that changed";
  }
  std::string reason = fmt::format("{}executes {}, which {}", actor_of(role), name_of(named),
                                   fate_of(named, successor) == Fate::gone ? "is gone" : "changed");
  if (functions.size() > 1) reason += ", and " + counted(functions.size() - 1, "other");
  return reason;
}

bool ChangeFinder::has_change_among(const BlockWord& blocks, Successor& successor) const {
  const FunctionId id = blocks.function;
  return successor.matches.try_emplace(id, catalog_[id], *successor.program)
      .first->second.has_change_among(blocks);
}

ChangeFinder::Finding ChangeFinder::examine(const Part& part, Grain grain, Successor& successor) {
  const Footprint& footprint = *part.footprint;
  Finding finding;
  Change& change = finding.change;
  if (!successor.is_same) {
    for (const BlockWord& blocks : footprint.blocks) {
      const bool is_listed =
          !change.functions.empty() && change.functions.back() == blocks.function;
      if (is_listed || !matters(blocks.function, part.role, successor)) continue;
      if (grain == Grain::functions || part.role == Role::steered ||
          has_change_among(blocks, successor)) {
        change.functions.push_back(blocks.function);
      } else {
        finding.near_miss = blocks.function;
      }
    }
  }
  if (!change.functions.empty())
    change.reason = code_reason(change.functions, part.role, successor);

  for (const Input& input : footprint.inputs) {
    // Equal code has equal effects, and finding them takes a walk over the call graph.
    if (input.kind == InputKind::effects && successor.is_same) continue;
    if (workspace_.input_digest(input.kind, input.path) == input.digest) continue;
    if (change.reason.empty()) change.reason = input_reason(input, part.role, workspace_.build());
    change.inputs.push_back(input.path);
  }

  if (!change.reason.empty()) {
    change.reach = is_coverage(part.role) ? Reach::direct : Reach::indirect;
  } else if (!footprint.unknown.empty()) {
    change = {Reach::unknown, unknown_reason(footprint.unknown, part.role)};
  }
  return finding;
}

ChangeFinder::Finding ChangeFinder::examine(const Recording& recording, Grain grain,
                                            Successor& successor) {
  Finding whole;
  Change& all = whole.change;
  for (const Part& part : recording.parts) {
    const auto [entry, added] = successor.findings.try_emplace({part.footprint, part.role, grain});
    if (added) entry->second = examine(part, grain, successor);
    const auto& [change, near_miss] = entry->second;
    if (!whole.near_miss) whole.near_miss = near_miss;
    if (change.reach > all.reach) {
      all.reach = change.reach;
      all.reason = change.reason;
    }
    all.functions.append_range(change.functions);
    all.inputs.append_range(change.inputs);
  }
  sort_unique(all.functions);
  sort_unique(all.inputs);
  return whole;
}

std::optional<Digest> ChangeFinder::fingerprint_today(
    FunctionId id, const std::shared_ptr<const ProgramVersion>& version) {
  const Program* program = successor_of(version).program;
  const auto function = program != nullptr ? program->find_key(catalog_[id].key) : std::nullopt;
  return function ? std::optional(program->functions()[*function].fingerprint) : std::nullopt;
}

Change ChangeFinder::since(const Recording& recording, Grain grain) {
  if (!recording.program || recording.parts.empty()) return {Reach::unknown, "has no recording"};
  const Footprint& own = *recording.parts.front().footprint;
  if (recording.parts.size() == 1 && own.blocks.empty() && !own.unknown.empty()) {
    return {Reach::unknown, unknown_reason(own.unknown, Role::own)};
  }
  Successor& successor = successor_of(recording.program);
  if (successor.program == nullptr) {
    return {Reach::indirect, "ran in a program or library that is gone or cannot be read"};
  }

  Finding finding = examine(recording, grain, successor);
  if (!finding.near_miss || finding.change.reach == Reach::direct) return finding.change;
  const auto may_vary = [](const Part& part) {
    return part.footprint->may_vary || !part.footprint->unknown.empty();
  };
  if (std::ranges::none_of(recording.parts, may_vary)) {
    if (finding.change.reach == Reach::none) {
      finding.change.reason =
          "takes none of the changed branches of " + name_of(*finding.near_miss);
    }
    return finding.change;
  }
  Change wider = examine(recording, Grain::functions, successor).change;
  // It has never been seen to run the change, so those that have go first.
  wider.reach = std::min(wider.reach, Reach::indirect);
  return wider;
}

}  // namespace paretest
