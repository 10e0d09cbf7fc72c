#include "planning/priority.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "planning/requirements.h"
#include "support/sort_unique.h"

namespace paretest {
namespace {

// Reaching a changed function at all counts for as much as this many of its blocks, so that a small
// change is not crowded out by a large one.
constexpr Weight change_weight = 8;

class ChangeRequirements {
 public:
  explicit ChangeRequirements(std::vector<Weight>& weights) : weights_(weights) {}

  std::vector<std::uint32_t> of(const Test& test) {
    std::vector<std::uint32_t> covers;
    for (const std::string& input : test.change.inputs) {
      covers.push_back(number(digest_of(input), change_weight));
    }
    for (const FunctionId function : test.change.functions) {
      covers.push_back(number(combine(function, ~Digest{0}), change_weight));
      for (const Part& part : test.state->recording.parts) {
        if (is_coverage(part.role)) add_blocks(*part.footprint, function, covers);
      }
    }
    // A changed command or declared input is the test's own.
    if (covers.empty()) covers.push_back(number(digest_of(test.name), change_weight));
    sort_unique(covers);
    return covers;
  }

 private:
  std::uint32_t number(Digest key, Weight weight) {
    const auto [entry, added] = numbers_.try_emplace(key, weights_.size());
    if (added) weights_.push_back(weight);
    return entry->second;
  }

  void add_blocks(const Footprint& footprint, FunctionId function,
                  std::vector<std::uint32_t>& covers) {
    auto blocks = std::ranges::partition_point(
        footprint.blocks, [function](const BlockWord& word) { return word.function < function; });
    for (; blocks != footprint.blocks.end() && blocks->function == function; ++blocks) {
      std::array<std::uint32_t, 64>& numbers =
          block_numbers_[std::uint64_t{function} << 32 | blocks->word];
      for (std::uint64_t bits = blocks->bits; bits != 0; bits &= bits - 1) {
        std::uint32_t& block = numbers[std::countr_zero(bits)];
        if (block == 0) {  // Number 0 went to a function or an input.
          block = weights_.size();
          weights_.push_back(1);
        }
        covers.push_back(block);
      }
    }
  }

  std::vector<Weight>& weights_;
  std::unordered_map<Digest, std::uint32_t> numbers_;
  std::unordered_map<std::uint64_t, std::array<std::uint32_t, 64>> block_numbers_;
};

}  // namespace

Tier tier_of(const Test& test) {
  if (test.last_failed()) return Tier::last_failed;
  if (test.state == nullptr) return Tier::is_new;
  if (test.change.reach == Reach::direct) return Tier::direct;
  if (test.change.reach == Reach::indirect) return Tier::indirect;
  return test.change.reach == Reach::unknown ? Tier::unknown : Tier::unaffected;
}

Problem change_problem(const Suite& suite) {
  Problem problem;
  ChangeRequirements requirements(problem.weights);
  problem.tests.resize(suite.tests.size());
  for (TestIndex index = 0; index < suite.tests.size(); ++index) {
    const Test& test = suite.tests[index];
    if (tier_of(test) == Tier::direct) problem.tests[index].covers = requirements.of(test);
  }
  return problem;
}

void value_unrecorded(const Suite& suite, Problem& problem) {
  const Weight total = std::accumulate(problem.weights.begin(), problem.weights.end(), Weight{0});
  const auto tests = static_cast<Weight>(std::max<std::size_t>(1, suite.tests.size()));
  for (TestIndex index = 0; index < suite.tests.size(); ++index) {
    if (suite.tests[index].counted() || !problem.tests[index].covers.empty()) continue;
    problem.tests[index].covers.push_back(problem.weights.size());
    // Where nothing else tells tests apart, the longer one has waited, the more it is worth.
    const auto waited = static_cast<Weight>(suite.tests[index].runs_waited);
    problem.weights.push_back(std::max<Weight>(1, total / tests) + waited);
  }
}

void sort_by_waiting(const Suite& suite, std::span<TestIndex> tests) {
  std::vector<std::tuple<Microseconds, Digest, TestIndex>> keyed;
  for (const TestIndex index : tests) {
    const Test& test = suite.tests[index];
    keyed.emplace_back(test.state != nullptr ? test.state->last_run_us : 0, digest_of(test.name),
                       index);
  }
  std::ranges::sort(keyed);
  std::transform(keyed.begin(), keyed.end(), tests.begin(),
                 [](const auto& key) { return std::get<TestIndex>(key); });
}

}  // namespace paretest
