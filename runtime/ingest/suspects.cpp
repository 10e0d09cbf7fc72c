#include "ingest/suspects.h"

#include <algorithm>
#include <functional>

namespace paretest {

void keep_likely_suspects(std::vector<FunctionId>& functions, const Recording& recording) {
  const auto was_executed = [&](FunctionId function) { return covers(recording, function); };
  if (std::ranges::any_of(functions, was_executed)) {
    std::erase_if(functions, std::not_fn(was_executed));
  }
}

void Suspects::add_pass(const Change& change) {
  for (const FunctionId function : change.functions) ++function_passes_[function];
  for (const std::string& input : change.inputs) ++input_passes_[shown_path(input)];
}

std::vector<std::string> Suspects::name(const Change& change, const Recording& recording,
                                        Workspace& workspace) {
  std::vector<std::string> suspects;
  for (const FunctionId function : change.functions) {
    std::string& name = names_[function];
    if (name.empty()) {
      name = demangle(catalog_[function].symbol);
      note_source(name, function, recording, workspace);
    }
    suspects.push_back(name);
    functions_.try_emplace(name, function);
  }
  for (const std::string& input : change.inputs) suspects.push_back(shown_path(input));
  return suspects;
}

void Suspects::note_source(const std::string& name, FunctionId function, const Recording& recording,
                           Workspace& workspace) {
  const Program* program =
      recording.program ? workspace.program(recording.program->modules) : nullptr;
  if (program == nullptr) return;
  const std::optional<FunctionIndex> index = program->find_key(catalog_[function].key);
  if (!index || program->functions()[*index].block_count == 0) return;
  Digest source = 0;
  for (const SourceLine& line : program->lines(*index, 0)) {
    source += digest_of(program->files()[line.file], line.line);
  }
  if (source == 0) return;
  sources_[name] = source;
  twins_[source].insert(name);
}

void Suspects::complete(Failure& failure) {
  // Functions that are compiled from the same lines, as by a macro, change by one edit. Suspecting
  // one of them beside each of the others puts their failures into one fault.
  std::set<std::string> all(failure.suspects.begin(), failure.suspects.end());
  for (const std::string& suspect : failure.suspects) {
    const auto source = sources_.find(suspect);
    if (source != sources_.end()) all.insert(*twins_[source->second].begin());
  }
  failure.suspects.assign(all.begin(), all.end());
  for (const std::string& suspect : failure.suspects) {
    const auto function = functions_.find(suspect);
    failure.suspect_passes.push_back(
        function != functions_.end() ? function_passes_[function->second] : input_passes_[suspect]);
  }
}

}  // namespace paretest
