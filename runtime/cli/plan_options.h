#pragma once

// What `select` and `explain` share: the ctest command whose plan they show.

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "planning/plan.h"
#include "report/json.h"

namespace paretest {

struct PlanOptions {
  std::string budget;
  std::string shard;
  std::optional<std::uint64_t> jobs;
};

/// The options that fill `options`, which must outlive them.
[[nodiscard]] std::vector<Option> plan_options(PlanOptions& options);

/// What is not given comes from where ctest would take it. Throws UserError for a mistyped value.
[[nodiscard]] PlanRequest plan_request(const PlanOptions& options, const Build& build);

/// What both commands say of one test of a plan.
[[nodiscard]] Json test_json(const Suite& suite, const Plan& plan, TestIndex index);

}  // namespace paretest
