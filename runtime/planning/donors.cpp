#include "planning/donors.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "planning/priority.h"
#include "recording/symbols.h"

namespace paretest {

namespace {

/// An unplaced case may inherit from any earlier one that touches a global.
std::vector<TestIndex> possible_donors(const Suite& suite, std::span<const TestIndex> tests) {
  std::map<LaunchIndex, TestIndex> last_unplaced;
  for (const TestIndex index : tests) {
    const Test& test = suite.tests[index];
    if (test.state == nullptr || !has_role(test.state->recording, Role::unplaced)) continue;
    last_unplaced[test.launch] = std::max(last_unplaced[test.launch], index);
  }
  std::vector<TestIndex> donors;
  for (const auto& [launch, last] : last_unplaced) {
    for (const TestIndex index : suite.launches[launch].tests) {
      if (index < last && suite.tests[index].shares_state()) donors.push_back(index);
    }
  }
  return donors;
}

/// The first cases to execute the functions that `tests` are recorded to inherit.
std::vector<TestIndex> recorded_donors(const Suite& suite, std::span<const TestIndex> tests) {
  std::map<LaunchIndex, std::set<const Footprint*>> inherited;
  for (const TestIndex index : tests) {
    const Test& test = suite.tests[index];
    if (test.state == nullptr) continue;
    for (const Part& part : test.state->recording.parts) {
      if (part.role == Role::shared_state) inherited[test.launch].insert(part.footprint.get());
    }
  }

  std::vector<TestIndex> donors;
  for (const auto& [launch, footprints] : inherited) {
    // By key, since the donor may have been recorded in another version of the program.
    std::unordered_set<Digest> wanted;
    for (const Footprint* footprint : footprints) {
      for (const BlockWord& blocks : footprint->blocks) {
        // Nearly every test runs some of the libraries' templates, so they single none out.
        const FunctionVersion& function = suite.state->catalog[blocks.function];
        if (!belongs_to_standard_library(function.symbol) &&
            !belongs_to_googletest(function.symbol)) {
          wanted.insert(function.key);
        }
      }
    }
    for (const TestIndex index : suite.launches[launch].tests) {
      const TestState* state = suite.tests[index].state;
      if (wanted.empty() || state == nullptr || state->recording.parts.empty()) continue;
      const std::size_t before = wanted.size();
      for (const BlockWord& blocks : state->recording.parts.front().footprint->blocks) {
        wanted.erase(suite.state->catalog[blocks.function].key);
      }
      if (wanted.size() < before) donors.push_back(index);
    }
  }
  return donors;
}

}  // namespace

std::vector<TestIndex> donors_of(const Suite& suite, std::span<const TestIndex> tests) {
  const std::vector<TestIndex> possible = possible_donors(suite, tests);
  std::vector<TestIndex> heirs = possible;
  heirs.append_range(tests);
  std::vector<TestIndex> donors = recorded_donors(suite, heirs);
  donors.append_range(possible);
  return donors;
}

std::vector<TestIndex> sharers_of_changed_state(const Suite& suite) {
  std::vector<TestIndex> sharers;
  for (const SuiteLaunch& launch : suite.launches) {
    const auto is_changed_heir = [&](TestIndex test) {
      const Test& heir = suite.tests[test];
      return (tier_of(heir) != Tier::unaffected || heir.pinned) && heir.inherits_state();
    };
    if (std::ranges::none_of(launch.tests, is_changed_heir)) continue;
    std::ranges::copy_if(launch.tests, std::back_inserter(sharers), [&](TestIndex index) {
      return suite.tests[index].state == nullptr || suite.tests[index].shares_state();
    });
  }
  std::ranges::copy(donors_of(suite, sharers), std::back_inserter(sharers));
  return sharers;
}

}  // namespace paretest
