#include "planning/company.h"

#include <algorithm>

#include "support/digest_map.h"

namespace paretest {
namespace {

void raise_reordered(std::span<Test> tests, std::span<const Digest> recorded_order) {
  DigestMap old_places(recorded_order.size());
  for (std::uint32_t place = 0; place < recorded_order.size(); ++place) {
    old_places.emplace(recorded_order[place], place);
  }
  std::vector<std::pair<std::uint32_t, Test*>> placed;
  for (Test& test : tests) {
    const std::uint32_t place = old_places.find(digest_of(test.name));
    if (place != DigestMap::absent) placed.emplace_back(place, &test);
  }
  // Cuts them into the shortest stretches such that no case has passed one of another stretch.
  std::vector<std::pair<std::uint32_t, Test*>> sorted = placed;
  std::ranges::sort(sorted);
  std::uint32_t latest = 0;
  for (std::size_t begin = 0, end = 1; end <= placed.size(); ++end) {
    latest = std::max(latest, placed[end - 1].first);
    if (latest != sorted[end - 1].first) continue;
    const auto stretch = std::span(placed).subspan(begin, end - begin);
    begin = end;
    const auto inherits = [](const auto& each) { return each.second->inherits_state(); };
    if (stretch.size() == 1 || std::ranges::none_of(stretch, inherits)) continue;
    for (const auto& [place, test] : stretch) {
      raise(test->change, Reach::indirect, "has changed places among cases that share state");
    }
  }
}

void raise_unplaced(std::span<Test> tests) {
  bool follows_change = false;
  for (Test& test : tests) {
    if (follows_change && test.state != nullptr &&
        has_role(test.state->recording, Role::unplaced)) {
      raise(test.change, Reach::indirect,
            "may share state with an affected test, and has yet to run with all those before it");
    }
    follows_change |= test.change.reach >= Reach::indirect;
  }
}

}  // namespace

void spread_through_company(std::span<Test> tests, std::span<const Digest> recorded_order) {
  if (tests.size() < 2) return;
  raise_reordered(tests, recorded_order);
  raise_unplaced(tests);
}

}  // namespace paretest
