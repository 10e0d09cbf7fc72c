// A container, a pointer or a file can keep the result of anything that a test did, so all of the
// test's work is passed on through it.
//
// A plain number, or an array of them, is narrower. Were it treated alike, one `static int next_id`
// would make each test depend on all before it. A number gets its value from a function that names
// it, or from a caller of one, as in `if (!slot()) slot() = compute()`. So it passes on those
// functions and all that they call. If any of them escapes the call graph, it passes on everything
// after all. Work that a flag merely triggers is covered in the same way, and leaves its result in
// carriers of its own.

#include "recording/carriers.h"

#include <unordered_map>

#include "recording/shared_state.h"
#include "support/sort_unique.h"

namespace paretest {
namespace {

template <typename Visit>
void for_each_function(const SharedWork& work, Visit visit) {
  for (const SharedFootprint& footprint : work.footprints) for_each_function(*footprint, visit);
}

/// The part that each function, by id, has in giving each number its value.
class NumberFeeders {
 public:
  NumberFeeders(ExecutedCalls& calls, CodeIndex& index) : calls_(calls), index_(index) {
    const std::vector<bool>& is_executed = calls.is_executed();
    for (FunctionId id = 0; id < is_executed.size(); ++id) {
      if (!is_executed[id]) continue;
      for (const GlobalIndex number : index.state_of(id).numbers) namers_[number].push_back(id);
    }
  }

  enum class Part : std::uint8_t { none, feeds, feeds_and_escapes };

  const std::vector<Part>& of(GlobalIndex number) {
    std::vector<Part>& parts = parts_[number];
    if (!parts.empty()) return parts;
    parts.resize(index_.id_limit());
    for (const FunctionId id : calls_.feeders(namers_[number], calls_.is_executed())) {
      parts[id] = index_.escapes(id) ? Part::feeds_and_escapes : Part::feeds;
    }
    return parts;
  }

 private:
  ExecutedCalls& calls_;
  CodeIndex& index_;
  std::unordered_map<GlobalIndex, std::vector<FunctionId>> namers_;
  std::unordered_map<GlobalIndex, std::vector<Part>> parts_;
};

class Carriers {
 public:
  Carriers(const std::vector<SharedWork>& works, ExecutedCalls& calls, CodeIndex& index)
      : works_(works), calls_(calls), index_(index) {
    for (const SharedWork& work : works) {
      Touched& touched = touched_.emplace_back();
      for_each_function(work, [&](FunctionId id) { touched.add(index.state_of(id)); });
      for (const std::string& file : work.files) touched.others.push_back(digest_of(file));
      for (std::vector<Carrier>* carriers : {&touched.numbers, &touched.others}) {
        sort_unique(*carriers);
        for (const Carrier carrier : *carriers) ++touch_counts_[carrier];
      }
    }
  }

  Sharer sharer(std::size_t position) {
    const Touched& touched = touched_[position];
    Sharer result{works_[position].footprints, shared_among(touched.others)};
    for (const Carrier number : shared_among(touched.numbers)) {
      result.narrow_uses.push_back(use_of(number, position));
    }
    return result;
  }

 private:
  struct Touched {
    std::vector<Carrier> numbers;
    std::vector<Carrier> others;

    void add(const FunctionState& state) {
      for (const GlobalIndex number : state.numbers) numbers.push_back(number);
      for (const GlobalIndex other : state.mutables) others.push_back(other);
    }
  };

  std::vector<Carrier> shared_among(std::vector<Carrier> carriers) {
    sort_unique(carriers);
    std::erase_if(carriers, [&](Carrier carrier) { return touch_counts_[carrier] < 2; });
    return carriers;
  }

  NarrowUse use_of(Carrier number, std::size_t position) {
    if (!feeders_) feeders_.emplace(calls_, index_);
    const std::vector<NumberFeeders::Part>& parts = feeders_->of(number);
    NarrowUse use{number};
    Touched touched;
    bool has_escaped = false;
    for (const SharedFootprint& footprint : works_[position].footprints) {
      for (const BlockWord& word : footprint->blocks) {
        if (parts[word.function] == NumberFeeders::Part::none) continue;
        has_escaped |= parts[word.function] == NumberFeeders::Part::feeds_and_escapes;
        use.work.blocks.push_back(word);
        touched.add(index_.state_of(word.function));
      }
    }
    if (has_escaped) {
      for (const SharedFootprint& all : works_[position].footprints) append(use.work, *all);
      touched = touched_[position];
    }
    normalise(use.work);
    touched.others.append_range(touched.numbers);
    use.sources = shared_among(std::move(touched.others));
    return use;
  }

  const std::vector<SharedWork>& works_;
  ExecutedCalls& calls_;
  CodeIndex& index_;
  std::vector<Touched> touched_;  ///< By position.
  std::unordered_map<Carrier, std::size_t> touch_counts_;
  std::optional<NumberFeeders> feeders_;
};

}  // namespace

std::vector<std::vector<SharedFootprint>> inherited_work(const std::vector<SharedWork>& works,
                                                         ExecutedCalls& calls, CodeIndex& index,
                                                         FootprintPool& pool) {
  Carriers carriers(works, calls, index);
  SharedState state(pool);
  std::vector<std::vector<SharedFootprint>> inherited;
  inherited.reserve(works.size());
  for (std::size_t position = 0; position < works.size(); ++position) {
    inherited.push_back(state.inherit(carriers.sharer(position)));
  }
  return inherited;
}

}  // namespace paretest
