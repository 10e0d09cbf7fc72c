#include "planning/needs.h"

#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace paretest {
namespace {

using LaunchesByName = std::unordered_map<std::string_view, std::vector<LaunchIndex>>;

std::vector<std::vector<LaunchIndex>> direct_needs(std::span<const SuiteLaunch> launches) {
  LaunchesByName named;
  LaunchesByName serving;  // By fixture.
  for (LaunchIndex index = 0; index < launches.size(); ++index) {
    const Launch& launch = launches[index].ctest;
    if (!launch.wanted) continue;
    named[launch.name].push_back(index);
    for (const std::string& fixture : launch.fixtures_setup) serving[fixture].push_back(index);
    for (const std::string& fixture : launch.fixtures_cleanup) serving[fixture].push_back(index);
  }

  std::vector<std::vector<LaunchIndex>> needs(launches.size());
  for (LaunchIndex index = 0; index < launches.size(); ++index) {
    const Launch& launch = launches[index].ctest;
    if (!launch.wanted) continue;
    const auto add = [&](const std::vector<LaunchIndex>& others) {
      needs[index].append_range(others);
    };
    add(named[launch.name]);
    for (const auto* fixtures :
         {&launch.fixtures_required, &launch.fixtures_setup, &launch.fixtures_cleanup}) {
      for (const std::string& fixture : *fixtures) add(serving[fixture]);
    }
    // ctest lists every user of a fixture among the DEPENDS of its clean-up, only to order them.
    if (!launch.fixtures_cleanup.empty()) continue;
    for (const std::string& name : launch.depends) add(named[name]);
  }
  return needs;
}

}  // namespace

void find_needs(std::span<SuiteLaunch> launches) {
  const std::vector<std::vector<LaunchIndex>> direct = direct_needs(launches);
  for (LaunchIndex index = 0; index < launches.size(); ++index) {
    SuiteLaunch& launch = launches[index];
    if (launch.ctest.own_verdict || launch.identity.tag == 0) launch.divisible = false;
    std::unordered_set<LaunchIndex> seen = {index};
    for (std::vector<LaunchIndex> pending = {index}; !pending.empty();) {
      const LaunchIndex next = pending.back();
      pending.pop_back();
      for (const LaunchIndex need : direct[next]) {
        if (!seen.insert(need).second) continue;
        pending.push_back(need);
        launch.needs.push_back(need);
        launches[need].divisible = false;
      }
    }
  }
}

}  // namespace paretest
