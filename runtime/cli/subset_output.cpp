#include "cli/subset_output.h"

#include <fmt/format.h>

#include <cmath>

#include "problem_file/problem_file.h"
#include "selection/order.h"
#include "support/units.h"

namespace paretest {
namespace {

void print_answer_json(const Answer& answer, std::span<const TestIndex> order,
                       const std::optional<Detection>& detection) {
  std::string members;
  append_subset_members(members, answer.subset);
  fmt::print(
      R"({{{}, "bound": {}, "optimal": {}, "gap": {}, "order": [{}], "apfd": {}, "apfdc": {}}})"
      "\n",
      members, answer.bound, answer.optimal, answer.gap, fmt::join(order, ","),
      detection ? fmt::to_string(detection->apfd) : "null",
      detection ? fmt::to_string(detection->apfdc) : "null");
}

std::string part_text(std::int64_t part, std::int64_t whole) {
  if (whole == 0) return "0 of 0";
  return fmt::format("{} of {} ({})", part, whole,
                     share_text(static_cast<double>(part), static_cast<double>(whole)));
}

/// Rounds up, so that the claim stays true.
std::string quality_text(const Answer& answer) {
  if (answer.optimal) return "optimal";
  return fmt::format("within {:.2f}% of the best possible", std::ceil(answer.gap * 10'000) / 100);
}

}  // namespace

void print_answer(const Problem& problem, const Answer& answer, bool json) {
  const Subset& subset = answer.subset;
  const std::vector<TestIndex> order = fail_early_order(problem, subset.tests);
  const std::optional<Detection> detection = detection_of(problem, order);
  if (json) return print_answer_json(answer, order, detection);

  const Subset whole = whole_suite(problem);
  const std::size_t width = std::max<std::size_t>(fmt::formatted_size("{}", subset.cost), 4);
  if (!order.empty()) fmt::print("{:>{}}  test\n", "cost", width);
  for (const TestIndex test : order) {
    fmt::print("{:>{}}  {}\n", problem.tests[test].cost, width, problem.tests[test].name);
  }
  fmt::print("{}cost      {}\ncoverage  {}\n", order.empty() ? "" : "\n",
             part_text(subset.cost, whole.cost), part_text(subset.coverage, whole.coverage));
  if (whole.faults != 0) fmt::print("faults    {}\n", part_text(subset.faults, whole.faults));
  if (detection) {
    fmt::print("order     APFD {:.3f}, APFDc {:.3f}\n", detection->apfd, detection->apfdc);
  }
  fmt::print("{} of {} chosen, {} omitted: {}\n", order.size(), counted(whole.tests.size(), "test"),
             whole.tests.size() - order.size(), quality_text(answer));
}

}  // namespace paretest
