#include "planning/publish.h"

#include <algorithm>
#include <unordered_set>

#include "spool/case_plan.h"

namespace paretest {

void publish_plan(const Suite& suite, const Plan& plan, const fs::path& run_folder,
                  PlanScript& script) {
  std::vector<std::vector<std::string>> ordered(suite.launches.size());
  for (const TestIndex test : plan.order) {
    ordered[suite.tests[test].launch].emplace_back(case_name(suite.tests[test].name));
  }
  for (LaunchIndex index = 0; index < suite.launches.size(); ++index) {
    const SuiteLaunch& launch = suite.launches[index];
    if (launch.ctest.wanted && ordered[index].empty()) script.drop(launch.ctest);
    if (ordered[index].empty() || !launch.divisible || launch.tests.size() == 1) continue;

    // A wrapper can start two programs that have a case of the same name.
    const std::unordered_set<std::string_view> kept(ordered[index].begin(), ordered[index].end());
    std::vector<std::string> dropped;
    for (const TestIndex test : launch.tests) {
      const std::string_view name = case_name(suite.tests[test].name);
      if (!kept.contains(name)) dropped.emplace_back(name);
    }
    // In another order, cases that share state could have other verdicts.
    const auto inherits_state = [&](TestIndex test) { return suite.tests[test].inherits_state(); };
    if (std::ranges::any_of(launch.tests, inherits_state)) ordered[index].clear();
    write_case_plan(run_folder, launch.identity.tag, ordered[index], dropped);
  }
  std::size_t priority = plan.launch_order.size();
  for (const LaunchIndex index : plan.launch_order) {
    script.prioritise(suite.launches[index].ctest, priority--);
  }
}

}  // namespace paretest
