#include <gtest/gtest.h>

#include "history/simulation.h"
#include "report/markdown.h"
#include "report/trends.h"

namespace paretest {
namespace {

/// A negative count stands for a run on changed code.
std::optional<CostRegression> regression_in(const std::vector<int>& thousands) {
  std::vector<CostSample> samples;
  samples.reserve(thousands.size());
  for (const int count : thousands) {
    samples.push_back({static_cast<RunIndex>(samples.size()),
                       count < 0 ? Novelty::direct : Novelty::unchanged, 0,
                       1000 * std::abs(count)});
  }
  return find_cost_regression(samples);
}

TEST(CostRegressions, NeedAChangeAndALastingRise) {
  const CostRegression found = regression_in({100, 100, -150, 160, -155}).value();
  EXPECT_EQ(found.run, 2);
  EXPECT_DOUBLE_EQ(found.ratio, 1.5);
  EXPECT_FALSE(regression_in({100, 100, 150}));
  EXPECT_FALSE(regression_in({100, -150, -100}));
  EXPECT_FALSE(regression_in({150, 100, -150}));
  EXPECT_FALSE(regression_in({1, -2}));
  EXPECT_FALSE(regression_in({}));
}

TEST(Trends, HoldTheLatestPassesAndTheLatestOutcome) {
  Simulation project;
  project.add_test("Rare", {"f"});
  project.add_test("Usual", {"g"});
  project.run();
  for (int count = 0; count < 40; ++count) project.run({"Usual"});
  project.run({"Usual"}, {"Usual"});
  const TestNames names(project.history);
  const std::vector<Trend> trends = read_trends(Evidence(project.history, names), "");
  EXPECT_EQ(trends[0].samples.size(), 1U);
  EXPECT_EQ(trends[1].outcome, Outcome::failed);
  EXPECT_EQ(trends[1].samples.front().run, 17);
  EXPECT_EQ(trends[1].samples.back().run, 40);
}

TEST(Markdown, UsersTextStaysInsideCode) {
  const std::string name = "a`b\n# <b>```";
  Simulation project;
  project.add_test(name, {"f<*>"});
  project.tests[name].location = "t.cpp:1";
  project.run();
  project.edit("f<*>", {name});
  project.run();
  const TestNames names(project.history);
  Evidence evidence(project.history, names);
  const std::string text = markdown_summary(evidence, read_ledger(evidence));
  EXPECT_EQ(text.substr(text.find("### Open")),
            "### Open faults\n\n"
            "- **Fault 1** (new): 1 test, first ```` a`b # <b>``` ````; suspect `f<*>`\n\n"
            "### Failures\n\n"
            "- ```` a`b # <b>``` ```` failed at `t.cpp:1` (fault 1)\n"
            "  ````\n  in a`b\n  # <b>```\n  ````\n");
}

}  // namespace
}  // namespace paretest
