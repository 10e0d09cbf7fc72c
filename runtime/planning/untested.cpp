#include "planning/untested.h"

#include <fmt/core.h>

#include <unordered_set>

#include "recording/untested.h"

namespace paretest {

std::vector<std::string> untested_functions(const Suite& suite, Workspace& workspace) {
  for (const SuiteLaunch& launch : suite.launches) {
    if (!launch.ctest.wanted && suite.state->launches.contains(launch.identity.key)) return {};
  }
  std::vector<const Recording*> recordings;
  std::unordered_set<const ProgramVersion*> seen;
  std::vector<const ProgramVersion*> versions;
  bool changed = false;
  for (const Test& test : suite.tests) {
    if (test.state == nullptr || !test.state->recording.program) continue;
    const ProgramVersion& version = *test.state->recording.program;
    recordings.push_back(&test.state->recording);
    if (!seen.insert(&version).second) continue;
    versions.push_back(&version);
    const Program* program = workspace.program(version.modules);
    changed = changed || (program != nullptr && program->digest() != version.digest);
  }
  std::vector<std::string> names;
  if (!changed) return names;
  for (const auto& [name, file, line] :
       untested_changes(workspace, suite.state->catalog, versions, recordings)) {
    names.push_back(fmt::format("{} ({}:{})", name, shown_path(file), line));
  }
  return names;
}

}  // namespace paretest
