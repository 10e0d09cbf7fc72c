#include "recording/untested.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_set>

#include "instrument/initialiser.h"
#include "recording/block_match.h"
#include "recording/footprints.h"
#include "recording/symbols.h"

namespace paretest {
namespace {

std::vector<FunctionIndex> product_functions(const Program& program, const Build& build) {
  std::vector<bool> is_product;
  for (const std::string& file : program.files())
    is_product.push_back(build.is_product_source(file));
  std::vector<FunctionIndex> functions;
  for (FunctionIndex function = 0; function < program.functions().size(); ++function) {
    const std::optional<SourceLine> line = program.first_line(function);
    if (line && is_product[line->file]) functions.push_back(function);
  }
  return functions;
}

struct ChangedFunction {
  const Program* program = nullptr;
  UntestedFunction description;
};

using ChangedFunctions = std::map<Digest, ChangedFunction>;  ///< By key.

/// The functions that some recording holds, less those of which only unchanged blocks ran.
struct Executed {
  std::unordered_set<Digest> keys;
  std::unordered_set<Digest> fingerprints;
};

Executed executed_in(std::span<const Recording* const> recordings, const FunctionCatalog& catalog,
                     const ChangedFunctions& changed) {
  std::vector<std::unique_ptr<BlockMatch>> matches(catalog.size());
  for (FunctionId id = 0; id < catalog.size(); ++id) {
    const auto found = changed.find(catalog[id].key);
    if (found == changed.end() ||
        found->second.program->find_fingerprint(catalog[id].fingerprint)) {
      continue;
    }
    matches[id] = std::make_unique<BlockMatch>(catalog[id], *found->second.program);
  }
  std::unordered_set<const Footprint*> seen;
  std::vector<bool> is_executed(catalog.size());
  for (const Recording* recording : recordings) {
    for (const Part& part : recording->parts) {
      if (part.role == Role::steered || !seen.insert(part.footprint.get()).second) continue;
      for (const BlockWord& word : part.footprint->blocks) {
        const std::unique_ptr<BlockMatch>& match = matches[word.function];
        if (!match || match->has_change_among(word)) is_executed[word.function] = true;
      }
    }
  }
  Executed executed;
  for (FunctionId id = 0; id < catalog.size(); ++id) {
    if (!is_executed[id]) continue;
    executed.keys.insert(catalog[id].key);
    executed.fingerprints.insert(catalog[id].fingerprint);
  }
  return executed;
}

/// All that changed functions and unrecorded tests may call when they are next recorded.
std::vector<FunctionIndex> yet_to_run(const Program& program, const Executed& executed) {
  const auto is_unrecorded = [&](FunctionIndex function) {
    return !executed.fingerprints.contains(program.functions()[function].fingerprint);
  };
  std::vector<FunctionIndex> roots;
  for (FunctionIndex index = 0; index < program.functions().size(); ++index) {
    const Function& function = program.functions()[index];
    const bool is_test =
        instrument::is_test_body(function.symbol) && !function.symbol.contains("DISABLED_");
    if (is_unrecorded(index) && (is_test || executed.keys.contains(function.key))) {
      roots.push_back(index);
    }
  }
  return call_tree(program, std::move(roots), is_unrecorded);
}

}  // namespace

std::optional<SourceLine> product_location(const Program& program, FunctionIndex function,
                                           const Build& build) {
  const std::optional<SourceLine> line = program.first_line(function);
  return line && build.is_product_source(program.files()[line->file]) ? line : std::nullopt;
}

std::vector<std::uint32_t> product_fingerprints(const Program& program, const Build& build) {
  std::vector<std::uint32_t> halves;
  for (const FunctionIndex function : product_functions(program, build)) {
    halves.push_back(static_cast<std::uint32_t>(program.functions()[function].fingerprint));
  }
  std::ranges::sort(halves);
  return halves;
}

std::vector<UntestedFunction> untested_changes(Workspace& workspace, const FunctionCatalog& catalog,
                                               std::span<const ProgramVersion* const> earlier,
                                               std::span<const Recording* const> recordings) {
  std::unordered_set<std::uint32_t> unchanged;
  std::set<std::string> known_executables;
  for (const ProgramVersion* version : earlier) {
    unchanged.insert(version->product_functions.begin(), version->product_functions.end());
    if (!version->product_functions.empty()) known_executables.insert(version->modules.front());
  }
  std::set<const ProgramVersion*> versions;
  for (const Recording* recording : recordings) versions.insert(recording->program.get());
  std::set<const Program*> programs;
  ChangedFunctions changed;
  for (const ProgramVersion* version : versions) {
    // In a program that is recorded for the first time, nothing counts as a change.
    if (version->modules.empty() || !known_executables.contains(version->modules.front())) continue;
    const Program* program = workspace.program(version->modules);
    if (program == nullptr || !programs.insert(program).second) continue;
    for (const FunctionIndex index : product_functions(*program, workspace.build())) {
      const Function& function = program->functions()[index];
      if (unchanged.contains(static_cast<std::uint32_t>(function.fingerprint))) continue;
      const SourceLine line = *program->first_line(index);
      changed[function.key] = {program,
                               {demangle(function.symbol), program->files()[line.file], line.line}};
    }
  }
  if (changed.empty()) return {};

  const Executed executed = executed_in(recordings, catalog, changed);
  for (const Program* program : programs) {
    for (const FunctionIndex function : yet_to_run(*program, executed)) {
      changed.erase(program->functions()[function].key);
    }
  }
  // One source function may be compiled to several: a template, a destructor, a clone.
  using Place = std::tuple<std::string, std::uint32_t>;
  std::map<Place, UntestedFunction> by_place;
  for (const auto& [key, each] : changed) {
    by_place.try_emplace({each.description.file, each.description.line}, each.description);
  }
  for (const auto& [key, each] : changed) {
    if (executed.keys.contains(key)) by_place.erase({each.description.file, each.description.line});
  }
  std::vector<UntestedFunction> untested;
  untested.reserve(by_place.size());
  for (auto& [place, function] : by_place) untested.push_back(std::move(function));
  return untested;
}

}  // namespace paretest
