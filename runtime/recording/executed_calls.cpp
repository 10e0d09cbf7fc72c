#include "recording/executed_calls.h"

#include <unordered_map>

namespace paretest {
namespace {

/// Appends those of `candidates` that are admitted, and admits them no more.
void take(std::span<const FunctionId> candidates, std::vector<bool>& is_admitted,
          std::vector<FunctionId>& taken) {
  for (const FunctionId id : candidates) {
    if (is_admitted[id]) taken.push_back(id);
    is_admitted[id] = false;
  }
}

}  // namespace

void ExecutedCalls::find_calls() {
  if (!is_executed_.empty()) return;
  is_executed_.resize(index_.id_limit());
  callers_.resize(index_.id_limit());
  callees_.resize(index_.id_limit());
  for (const SharedFootprint& footprint : footprints_) {
    for (const BlockWord& word : footprint->blocks) is_executed_[word.function] = true;
  }
  std::unordered_map<FunctionIndex, FunctionId> ids;
  for (FunctionId id = 0; id < is_executed_.size(); ++id) {
    if (is_executed_[id]) ids.emplace(index_.function_of(id), id);
  }
  for (const auto& [function, id] : ids) {
    for (const FunctionIndex callee : index_.program().callees(function)) {
      const auto executed = ids.find(callee);
      if (executed == ids.end()) continue;
      callees_[id].push_back(executed->second);
      callers_[executed->second].push_back(id);
    }
  }
}

const std::vector<bool>& ExecutedCalls::is_executed() {
  find_calls();
  return is_executed_;
}

std::vector<FunctionId> ExecutedCalls::feeders(std::span<const FunctionId> namers,
                                               std::vector<bool> is_admitted) {
  find_calls();
  std::vector<FunctionId> found;
  take(namers, is_admitted, found);
  for (const FunctionId namer : namers) take(callers_[namer], is_admitted, found);
  for (std::size_t next = 0; next < found.size(); ++next) {
    take(callees_[found[next]], is_admitted, found);
  }
  return found;
}

std::vector<FunctionId> ExecutedCalls::with_callers(std::span<const FunctionId> functions,
                                                    std::vector<bool> is_admitted) {
  find_calls();
  std::vector<FunctionId> found;
  take(functions, is_admitted, found);
  for (std::size_t next = 0; next < found.size(); ++next) {
    take(callers_[found[next]], is_admitted, found);
  }
  return found;
}

}  // namespace paretest
