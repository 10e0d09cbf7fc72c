// The first test to call `if (!cache) cache = load()` executes load(). Later tests of the process
// use its result without executing it, so they inherit the first test's footprint.
//
// Carriers that one test touches together are joined into a group, as in union-find. Each group has
// a log of the work done on it, to which a test adds only the blocks and inputs that are new.
// A test inherits the logs of its groups as they stand when it starts. A copy of the log for each
// test would take quadratic space. So the log is a stack of immutable chunks that merge like the
// digits of a binary counter, and n tests share O(n) chunks, O(log n) at a time.
//
// A narrow carrier stays in a group of its own, and takes copies of the logs that feed it.

#include "recording/shared_state.h"

#include <deque>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "support/digest_map.h"

namespace paretest {
namespace {

class WorkLog {
 public:
  void add(const Footprint& work, FootprintPool& pool) {
    Footprint news = take_news(work);
    if (is_empty(news)) return;
    int level = 0;
    for (; !chunks_.empty() && chunks_.back().level == level; ++level) {
      append(news, *chunks_.back().footprint);
      chunks_.pop_back();
    }
    chunks_.push_back({level, pool.share(std::move(news))});
  }

  void add(const SharedFootprint& work, FootprintPool& pool) {
    if (added_.insert(work).second) add(*work, pool);
  }

  [[nodiscard]] std::vector<SharedFootprint> chunks() const {
    std::vector<SharedFootprint> footprints;
    footprints.reserve(chunks_.size());
    for (const Chunk& chunk : chunks_) footprints.push_back(chunk.footprint);
    return footprints;
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Chunk {
    int level = 0;  ///< It holds 2 to this power additions.
    SharedFootprint footprint;
  };

  Footprint take_news(const Footprint& work) {
    Footprint news;
    for (BlockWord word : work.blocks) {
      const Digest key = combine(0, std::uint64_t{word.function} << 32 | word.word);
      const std::size_t index = words_.emplace(key, bits_.size());
      if (index == bits_.size()) bits_.push_back(0);
      word.bits &= ~bits_[index];
      bits_[index] |= word.bits;
      if (word.bits != 0) news.blocks.push_back(word);
    }
    for (const Input& input : work.inputs) {
      if (inputs_.insert(input).second) news.inputs.push_back(input);
    }
    if (!is_unknown_) news.unknown = work.unknown;
    is_unknown_ = is_unknown_ || !work.unknown.empty();
    size_ += news.blocks.size() + news.inputs.size();
    return news;
  }

  std::vector<Chunk> chunks_;
  std::unordered_set<SharedFootprint> added_;
  DigestMap words_;  ///< Indexes bits_.
  std::vector<std::uint64_t> bits_;
  std::set<Input> inputs_;
  bool is_unknown_ = false;
  std::size_t size_ = 0;
};

}  // namespace

/// The log of each group of carriers.
class SharedState::Logs {
 public:
  [[nodiscard]] WorkLog& of(Carrier carrier) {
    const auto [entry, added] = numbers_.try_emplace(carrier, parents_.size());
    if (added) {
      parents_.push_back(parents_.size());
      logs_.emplace_back();
    }
    return logs_[root_of(entry->second)];
  }

  void join(Carrier one, Carrier other, FootprintPool& pool) {
    if (of(one).size() < of(other).size()) std::swap(one, other);
    if (&of(one) == &of(other)) return;
    for (const SharedFootprint& chunk : of(other).chunks()) of(one).add(chunk, pool);
    of(other) = {};
    parents_[root_of(numbers_[other])] = root_of(numbers_[one]);
  }

 private:
  std::size_t root_of(std::size_t number) {
    while (parents_[number] != number) number = parents_[number] = parents_[parents_[number]];
    return number;
  }

  std::unordered_map<Carrier, std::size_t> numbers_;
  std::vector<std::size_t> parents_;
  std::deque<WorkLog> logs_;
};

SharedState::SharedState(FootprintPool& pool) : pool_(pool), logs_(std::make_unique<Logs>()) {}

SharedState::~SharedState() = default;

std::vector<SharedFootprint> SharedState::inherit(const Sharer& sharer) {
  std::vector<SharedFootprint> inherited;
  for (const NarrowUse& use : sharer.narrow_uses) {
    for (const SharedFootprint& chunk : logs_->of(use.carrier).chunks()) inherited.push_back(chunk);
  }
  for (const NarrowUse& use : sharer.narrow_uses) {
    WorkLog& log = logs_->of(use.carrier);
    for (const Carrier source : use.sources) {
      for (const SharedFootprint& chunk : logs_->of(source).chunks()) log.add(chunk, pool_);
    }
    log.add(use.work, pool_);
  }
  if (sharer.carriers.empty()) return inherited;

  for (const Carrier carrier : sharer.carriers) logs_->join(sharer.carriers[0], carrier, pool_);
  WorkLog& log = logs_->of(sharer.carriers[0]);
  const std::vector<SharedFootprint> from_group = log.chunks();
  for (const SharedFootprint& work : inherited) log.add(work, pool_);
  for (const SharedFootprint& work : sharer.footprints) log.add(work, pool_);
  inherited.append_range(from_group);
  return inherited;
}

}  // namespace paretest
