// Lossless reduction. The lines of one block are covered by the same tests, and many tests repeat
// part of a cheaper one, so real suites shrink by one or two orders of magnitude. No point of the
// front is lost.

#include "selection/engine/model.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "selection/random.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr std::uint32_t none = ~std::uint32_t{0};

/// Stands for a set of tests: the sum of a random 128-bit number for each.
struct Signature {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  bool operator==(const Signature&) const = default;
};

/// Gives each distinct signature an element of `model`. Returns that element for the first holder
/// of each signature, and `none` for the others.
std::vector<ElementIndex> merge_equal(std::span<const Signature> signatures,
                                      std::span<const Weight> weights, Model& model) {
  std::vector<ElementIndex> merged(weights.size(), none);
  const auto counts = [&](std::size_t element) {
    return weights[element] != 0 && signatures[element] != Signature{};
  };
  std::size_t count = 0;
  for (std::size_t element = 0; element < weights.size(); ++element) count += counts(element);
  std::vector<ElementIndex> holders(std::bit_ceil(2 * count + 1), none);
  const std::size_t mask = holders.size() - 1;
  for (ElementIndex element = 0; element < weights.size(); ++element) {
    if (!counts(element)) continue;
    std::size_t slot = signatures[element].low & mask;
    while (holders[slot] != none && signatures[holders[slot]] != signatures[element]) {
      slot = (slot + 1) & mask;
    }
    if (holders[slot] == none) {
      holders[slot] = element;
      merged[element] = model.element_count();
      model.weights.push_back(0);
    }
    model.weights[merged[holders[slot]]] += weights[element];
    model.total_value += weights[element];
  }
  return merged;
}

Lists transposed(const Lists& lists, std::size_t item_count) {
  Lists result;
  result.starts.assign(item_count + 1, 0);
  for (const std::uint32_t item : lists.items) ++result.starts[item];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  result.items.resize(lists.items.size());
  for (std::size_t list = lists.starts.size() - 1; list-- > 0;) {
    for (const std::uint32_t item : lists[list]) result.items[--result.starts[item]] = list;
  }
  return result;
}

/// The tests of a problem or of a model, read alike.
struct ProblemRows {
  const Problem& problem;
  bool with_faults;

  [[nodiscard]] Cost cost(TestIndex test) const { return problem.tests[test].cost; }
  [[nodiscard]] std::size_t size(TestIndex test) const {
    return problem.tests[test].covers.size() +
           (with_faults ? problem.tests[test].faults.size() : 0);
  }
  template <typename Visit>
  void each(TestIndex test, Visit visit) const {
    for (const std::uint32_t requirement : problem.tests[test].covers) visit(requirement);
    if (!with_faults) return;
    for (const std::uint32_t fault : problem.tests[test].faults) {
      visit(problem.weights.size() + fault);
    }
  }
};

struct ModelRows {
  const Model& model;

  [[nodiscard]] Cost cost(TestIndex test) const { return model.costs[test]; }
  [[nodiscard]] std::size_t size(TestIndex test) const { return model.elements_of[test].size(); }
  template <typename Visit>
  void each(TestIndex test, Visit visit) const {
    for (const ElementIndex element : model.elements_of[test]) visit(element);
  }
};

std::vector<Weight> packed_weights(const Problem& problem, const Packing& packing) {
  std::vector<Weight> weights = problem.weights;
  if (packing.has_faults()) weights.insert(weights.end(), problem.fault_count, packing.pack(0, 1));
  return weights;
}

/// Takes `test` into `result` if it covers anything, and leaves its elements without weight.
template <typename Rows>
void take(const Rows& rows, TestIndex test, std::vector<Weight>& weights, Submodel& result) {
  Weight gain = 0;
  rows.each(test, [&](ElementIndex element) { gain += std::exchange(weights[element], 0); });
  if (gain == 0) return;
  result.taken.push_back(test);
  result.taken_cost += rows.cost(test);
  result.taken_value += gain;
}

/// Sets the model and origins of `result` to `tests`, over the elements that have weight.
template <typename Rows>
void build(const Rows& rows, std::span<const TestIndex> tests, std::span<const Weight> weights,
           Submodel& result, Effort& effort) {
  std::vector<Signature> signatures(weights.size());
  Random random(0);
  std::size_t entry_count = 0;
  for (const TestIndex test : tests) {
    const Signature key{random.word(), random.word()};
    rows.each(test, [&](ElementIndex element) {
      signatures[element].low += key.low;
      signatures[element].high += key.high;
    });
    entry_count += rows.size(test);
  }
  Model model;
  const std::vector<ElementIndex> merged = merge_equal(signatures, weights, model);
  std::vector<TestIndex> origins;
  std::vector<ElementIndex> row(model.element_count() + 1);
  model.elements_of.items.reserve(std::min(entry_count, tests.size() * model.element_count()));
  for (const TestIndex test : tests) {
    std::size_t size = 0;
    rows.each(test, [&](ElementIndex element) {
      row[size] = merged[element];
      size += merged[element] != none;
    });
    if (size == 0) continue;
    auto& [starts, items] = model.elements_of;
    items.insert(items.end(), row.begin(), row.begin() + size);
    starts.push_back(items.size());
    origins.push_back(test);
    model.costs.push_back(rows.cost(test));
    model.total_cost += rows.cost(test);
  }
  model.tests_of = transposed(model.elements_of, model.element_count());
  effort.spend(entry_count + 4 * weights.size() + 3 * model.entry_count() + 1000);
  result.model = std::move(model);
  result.origins = std::move(origins);
}

/// Finds the tests that cover all of a given test's elements, 64 tests at a time.
class SupersetFinder {
 public:
  explicit SupersetFinder(const Model& model)
      : model_(model), bits_(words_for(model.test_count()) * model.element_count()) {
    for (TestIndex test = 0; test < model.test_count(); ++test) {
      std::uint64_t* const block = &bits_[test / 64 * std::size_t{model.element_count()}];
      for (const ElementIndex element : model.elements_of[test]) {
        block[element] |= std::uint64_t{1} << (test % 64);
      }
    }
  }

  /// Whether another test covers as much and costs no more. Of equal tests, the first stays.
  bool is_dominated(TestIndex test, Effort& effort) {
    const auto row = model_.elements_of[test];
    const auto rarest = std::span(rarest_).first(std::min(rarest_.size(), row.size()));
    const auto frequency = [&](ElementIndex element) { return model_.tests_of[element].size(); };
    std::ranges::partial_sort_copy(row, rarest, {}, frequency, frequency);
    effort.spend(2 * row.size() + 30);
    const std::size_t end =
        std::ranges::upper_bound(model_.costs, model_.costs[test]) - model_.costs.begin();
    bool dominated = false;
    for (std::size_t word = 0; word < words_for(end) && !dominated; ++word) {
      const std::uint64_t* const block = &bits_[word * model_.element_count()];
      std::uint64_t supersets = word == test / 64 ? ~(std::uint64_t{1} << (test % 64)) : ~0ULL;
      for (const ElementIndex element : rarest) supersets &= block[element];
      std::size_t next = 0;
      for (; next < row.size() && supersets != 0; ++next) supersets &= block[row[next]];
      effort.spend(next + 2 * rarest.size());
      for_each_bit(supersets, word, [&](TestIndex other) {
        dominated |= other < test || (other < end && model_.elements_of[other].size() > row.size());
      });
    }
    return dominated;
  }

 private:
  const Model& model_;
  Bits bits_;  ///< For each 64 tests, a word for each element.
  std::array<ElementIndex, 4> rarest_{};
};

void drop_dominated_tests(Submodel& result, Effort& effort) {
  constexpr std::size_t max_words = std::size_t{1} << 23;
  const Model& model = result.model;
  const std::size_t words = words_for(model.test_count()) * model.element_count();
  const Effort::Cap cap(effort, effort.left() / 3);
  if (words > max_words ||
      static_cast<Steps>(3 * words + 8 * model.entry_count()) > effort.left()) {
    return;
  }
  SupersetFinder finder(model);
  effort.spend(words + model.entry_count());
  std::vector<TestIndex> kept;
  for (TestIndex test = 0; test < model.test_count(); ++test) {
    if (effort.exhausted() || !finder.is_dominated(test, effort)) kept.push_back(test);
  }
  if (kept.size() == model.test_count()) return;
  const std::vector<TestIndex> origins = std::move(result.origins);
  build(ModelRows{model}, kept, model.weights, result, effort);
  for (TestIndex& origin : result.origins) origin = origins[origin];
}

}  // namespace

std::vector<TestIndex> Submodel::lift(std::span<const std::uint64_t> tests) const {
  std::vector<TestIndex> lifted = indexes_of(tests);
  for (TestIndex& test : lifted) test = origins[test];
  lifted.append_range(taken);
  return lifted;
}

Packing::Packing(const Problem& problem, bool with_faults) {
  if (!with_faults || problem.fault_count == 0) return;
  const auto total = std::accumulate(problem.weights.begin(), problem.weights.end(), Weight{0});
  shift_ = std::bit_width(static_cast<std::uint64_t>(total));
  if (shift_ + std::bit_width(problem.fault_count) > value_bits - 7) {
    throw UserError{ExitCode::bad_input,
                    "the sum of the weights times the number of faults is past the limit of 1e16",
                    "use smaller weights, or --objectives cost,coverage"};
  }
}

Submodel reduce(const Problem& problem, const Packing& packing, Cost max_cost, Effort& effort) {
  const ProblemRows rows{problem, packing.has_faults()};
  std::vector<Weight> weights = packed_weights(problem, packing);
  std::vector<TestIndex> tests;
  for (TestIndex test = 0; test < problem.tests.size(); ++test) {
    if (rows.cost(test) <= max_cost) tests.push_back(test);
  }
  std::ranges::stable_sort(tests, {}, [&](TestIndex test) {
    return std::pair(rows.cost(test), -static_cast<std::int64_t>(rows.size(test)));
  });
  Submodel result;
  auto paid = tests.begin();
  for (; paid != tests.end() && rows.cost(*paid) == 0; ++paid) take(rows, *paid, weights, result);
  build(rows, std::span(paid, tests.end()), weights, result, effort);
  drop_dominated_tests(result, effort);
  return result;
}

Submodel merge_elements(const Problem& problem, const Packing& packing) {
  Effort uncounted(0, {});
  Submodel result;
  build(ProblemRows{problem, packing.has_faults()}, first_indexes(problem.tests.size()),
        packed_weights(problem, packing), result, uncounted);
  return result;
}

Submodel narrow(const Model& model, std::span<const Choice> choices, Effort& effort) {
  const ModelRows rows{model};
  std::vector<Weight> weights = model.weights;
  std::vector<TestIndex> tests;
  Submodel result;
  for (TestIndex test = 0; test < model.test_count(); ++test) {
    if (choices[test] == Choice::open) tests.push_back(test);
    if (choices[test] != Choice::in) continue;
    take(rows, test, weights, result);
    effort.spend(rows.size(test));
  }
  build(rows, tests, weights, result, effort);
  drop_dominated_tests(result, effort);
  return result;
}

Submodel revalue(const Model& model, const Packing& packing, Weight per_coverage, Weight per_fault,
                 Effort& effort) {
  std::vector<Weight> weights = model.weights;
  for (Weight& weight : weights) {
    weight = per_coverage * packing.coverage(weight) + per_fault * packing.faults(weight);
  }
  Submodel result{.origins = first_indexes(model.test_count())};
  if (per_coverage == 0 || per_fault == 0) {
    build(ModelRows{model}, result.origins, weights, result, effort);
    drop_dominated_tests(result, effort);
  } else {
    result.model = model;
    result.model.total_value = std::accumulate(weights.begin(), weights.end(), Weight{0});
    result.model.weights = std::move(weights);
    effort.spend(model.entry_count());
  }
  return result;
}

std::int64_t common_step(std::span<const std::int64_t> numbers) {
  std::int64_t step = 0;
  for (const std::int64_t number : numbers) {
    step = std::gcd(step, number);
    if (step == 1) break;
  }
  return std::max<std::int64_t>(step, 1);
}

}  // namespace paretest
