// The recorder gives all that a test executed under guards as one heap. Say that the first test of
// a process initialises both `static Regex digits` and `static Table colours`, and a later test
// uses only the first: it should not depend on the table.
//
// So the heap is cut along the call graph. A function that refers to a guard owns the part of the
// heap that it reaches by direct calls. If that part calls through a pointer it could have reached
// anything, and owns the whole heap. What no owner reaches, such as a callback from qsort, belongs
// to them all.

#include "recording/statics.h"

#include <algorithm>
#include <set>

#include "recording/effects.h"
#include "recording/symbols.h"

namespace paretest {
namespace {

bool may_use_inputs(const Program& program, FunctionIndex function) {
  const std::vector<std::string_view> externals = program.external_callees(function);
  return !std::ranges::all_of(externals, is_self_contained);
}

}  // namespace

std::vector<GlobalIndex> Statics::guards_in(const Footprint& code) {
  std::vector<GlobalIndex> guards;
  for_each_function(code, [&](FunctionId id) {
    for (const GlobalIndex guard : index_.state_of(id).guards) guards.push_back(guard);
  });
  return guards;
}

std::size_t Statics::add_piece(std::size_t stretch, Footprint footprint) {
  std::vector<GlobalIndex> guards = guards_in(footprint);
  pieces_.push_back({stretch, std::move(footprint), std::move(guards)});
  return pieces_.size() - 1;
}

void Statics::add(std::size_t stretch, const Footprint& work, const std::string& unknown) {
  if (is_empty(work)) return;
  whole_work_of_stretch_[stretch] = add_piece(stretch, work);

  const Program& program = index_.program();
  std::unordered_set<FunctionIndex> heap;
  std::vector<FunctionId> owners;
  for_each_function(work, [&](FunctionId id) {
    heap.insert(index_.function_of(id));
    if (!index_.state_of(id).guards.empty()) owners.push_back(id);
  });
  const auto tree_of = [&](std::vector<FunctionIndex> roots) {
    return call_tree(program, std::move(roots), [&](auto each) { return heap.contains(each); });
  };

  std::set<FunctionIndex> strays(heap.begin(), heap.end());
  for (const FunctionId owner : owners) {
    for (const FunctionIndex reached : tree_of({index_.function_of(owner)})) strays.erase(reached);
  }

  for (const FunctionId owner : owners) {
    std::vector<FunctionIndex> roots(strays.begin(), strays.end());
    roots.push_back(index_.function_of(owner));
    const std::vector<FunctionIndex> tree = tree_of(std::move(roots));
    const bool owns_all =
        std::ranges::any_of(tree, [&](auto each) { return program.calls_indirectly(each); });
    const auto owned =
        owns_all ? heap : std::unordered_set<FunctionIndex>(tree.begin(), tree.end());

    Footprint piece = work;
    std::erase_if(piece.blocks, [&](const BlockWord& word) {
      return !owned.contains(index_.function_of(word.function));
    });
    if (owns_all ||
        std::ranges::any_of(tree, [&](auto each) { return may_use_inputs(program, each); })) {
      mark_unknown(piece, unknown);
    } else {
      piece.inputs.clear();
    }
    const std::size_t number = add_piece(stretch, std::move(piece));
    for (const GlobalIndex guard : index_.state_of(owner).guards) {
      pieces_of_guard_[guard].push_back(number);
    }
  }
}

SharedFootprint Statics::reached_by(const Footprint& code, std::size_t stretch,
                                    std::size_t last_stretch) {
  if (pieces_.empty()) return nullptr;
  std::vector<GlobalIndex> guards = guards_in(code);
  std::vector<bool> is_reached(pieces_.size());
  std::vector<std::size_t> reached;
  const auto reach = [&](std::size_t number) {
    if (is_reached[number] || pieces_[number].stretch > last_stretch) return;
    is_reached[number] = true;
    reached.push_back(number);
    guards.append_range(pieces_[number].guards);
  };
  if (const auto own = whole_work_of_stretch_.find(stretch); own != whole_work_of_stretch_.end()) {
    reach(own->second);
  }
  while (!guards.empty()) {
    const auto found = pieces_of_guard_.find(guards.back());
    guards.pop_back();
    if (found == pieces_of_guard_.end()) continue;
    for (const std::size_t number : found->second) reach(number);
  }
  if (reached.empty()) return nullptr;

  std::ranges::sort(reached);
  SharedFootprint& result = unions_[reached];
  if (!result) {
    Footprint all;
    for (const std::size_t number : reached) append(all, pieces_[number].footprint);
    result = pool_.share(std::move(all));
  }
  return result;
}

}  // namespace paretest
