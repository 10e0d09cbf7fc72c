// A test that finds a cache cold takes other branches than one that finds it warm, and which it
// finds depends on the tests that happen to run before it. So in a process that others may share,
// the blocks that a test was seen to enter say too little wherever such state can reach.
//
// A mutable object or pointer can reach anything. A number reaches the functions that feed it, as
// in carriers.cpp, and those that it may be returned to. A static's guard reaches the function that
// holds it, which may work out the static's value before it takes the guard.

#include "recording/steering.h"

#include <algorithm>

namespace paretest {

Footprint find_steering(const Footprint& work, ExecutedCalls& calls, CodeIndex& index) {
  Footprint steered;
  std::vector<FunctionId> namers;
  for_each_function(work, [&](FunctionId id) {
    const FunctionState& state = index.state_of(id);
    steered.may_vary |= !state.mutables.empty();
    if (!state.numbers.empty()) namers.push_back(id);
    if (!state.guards.empty()) steered.blocks.push_back({id, 0, 1});
  });
  if (steered.may_vary) return {.may_vary = true};
  if (namers.empty()) return steered;

  std::vector<bool> is_executed(index.id_limit());
  for (const BlockWord& word : work.blocks) is_executed[word.function] = true;
  for (const FunctionId id : calls.feeders(namers, is_executed)) {
    if (index.escapes(id)) return {.may_vary = true};
    steered.blocks.push_back({id, 0, 1});
  }
  for (const FunctionId id : calls.with_callers(namers, is_executed)) {
    steered.blocks.push_back({id, 0, 1});
  }
  // The others are compared whole anyway, and would keep tests from sharing this footprint.
  std::erase_if(steered.blocks,
                [&](const BlockWord& word) { return !index.has_flow(word.function); });
  return steered;
}

void add_global_users(const Footprint& work, CodeIndex& index, std::vector<Digest>& users) {
  for_each_function(work, [&](FunctionId id) {
    const FunctionState& state = index.state_of(id);
    if (state.mutables.empty() && state.numbers.empty()) return;
    users.push_back(index.program().functions()[index.function_of(id)].fingerprint);
  });
}

}  // namespace paretest
