// The first test to call `if (!cache) cache = load()` executes load(). Later tests of the process
// use its result without executing it, so they inherit the first test's footprint.
//
// Carriers that one test touches together are joined into a group, as in union-find. Each group has
// a log of the work done on it, to which a test adds only the functions and inputs that are new.
// A test inherits the logs of its groups as they stand when it starts. A copy of the log for each
// test would take quadratic space. So the log is a stack of immutable chunks that merge like the
// digits of a binary counter, and n tests share O(n) chunks, O(log n) at a time.

#include "recording/shared_state.h"

#include <algorithm>
#include <set>
#include <unordered_map>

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

  void copy_to(std::vector<SharedFootprint>& footprints) const {
    for (const Chunk& chunk : chunks_) footprints.push_back(chunk.footprint);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Chunk {
    int level = 0;  ///< It holds 2 to this power additions.
    SharedFootprint footprint;
  };

  Footprint take_news(const Footprint& work) {
    Footprint news;
    if (!work.blocks.empty() && work.blocks.back().function >= has_function_.size()) {
      has_function_.resize(work.blocks.back().function + 1);
    }
    for (const BlockWord& word : work.blocks) {
      if (!has_function_[word.function]) news.blocks.push_back(word);
    }
    for (const BlockWord& word : news.blocks) has_function_[word.function] = true;
    for (const Input& input : work.inputs) {
      if (inputs_.insert(input).second) news.inputs.push_back(input);
    }
    if (!is_unknown_) news.unknown = work.unknown;
    is_unknown_ = is_unknown_ || !work.unknown.empty();
    size_ += news.blocks.size() + news.inputs.size();
    return news;
  }

  std::vector<Chunk> chunks_;
  std::vector<bool> has_function_;
  std::set<Input> inputs_;
  bool is_unknown_ = false;
  std::size_t size_ = 0;
};

class Groups {
 public:
  /// Leaves out the carriers that only one sharer touches.
  explicit Groups(const std::vector<Sharer>& sharers) {
    std::unordered_map<Carrier, const Sharer*> first_sharers;
    for (const Sharer& sharer : sharers) {
      for (const Carrier carrier : sharer.carriers) {
        const bool is_shared = first_sharers.try_emplace(carrier, &sharer).first->second != &sharer;
        if (is_shared && numbers_.try_emplace(carrier, parents_.size()).second) {
          parents_.push_back(parents_.size());
        }
      }
    }
    logs_.resize(parents_.size());
  }

  /// Without repeats, the longest log first.
  [[nodiscard]] std::vector<std::size_t> touched_by(const Sharer& sharer) {
    std::vector<std::size_t> groups;
    for (const Carrier carrier : sharer.carriers) {
      const auto found = numbers_.find(carrier);
      if (found != numbers_.end()) groups.push_back(root_of(found->second));
    }
    std::sort(groups.begin(), groups.end(), [&](std::size_t one, std::size_t other) {
      return std::pair(logs_[one].size(), one) > std::pair(logs_[other].size(), other);
    });
    groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
    return groups;
  }

  void join(std::size_t group, std::size_t into, FootprintPool& pool) {
    std::vector<SharedFootprint> chunks;
    logs_[group].copy_to(chunks);
    for (const SharedFootprint& chunk : chunks) logs_[into].add(*chunk, pool);
    logs_[group] = {};
    parents_[group] = into;
  }

  [[nodiscard]] WorkLog& log(std::size_t group) { return logs_[group]; }

 private:
  std::size_t root_of(std::size_t number) {
    while (parents_[number] != number) number = parents_[number] = parents_[parents_[number]];
    return number;
  }

  std::unordered_map<Carrier, std::size_t> numbers_;
  std::vector<std::size_t> parents_;
  std::vector<WorkLog> logs_;
};

}  // namespace

std::vector<std::vector<SharedFootprint>> inherited_work(const std::vector<Sharer>& sharers,
                                                         FootprintPool& pool) {
  Groups groups(sharers);
  std::vector<std::vector<SharedFootprint>> inherited;
  inherited.reserve(sharers.size());
  for (const Sharer& sharer : sharers) {
    std::vector<SharedFootprint>& footprints = inherited.emplace_back();
    const std::vector<std::size_t> touched = groups.touched_by(sharer);
    if (touched.empty()) continue;
    for (std::size_t at = 1; at < touched.size(); ++at) groups.join(touched[at], touched[0], pool);
    WorkLog& log = groups.log(touched[0]);
    log.copy_to(footprints);
    for (const SharedFootprint& work : sharer.footprints) log.add(*work, pool);
  }
  return inherited;
}

}  // namespace paretest
