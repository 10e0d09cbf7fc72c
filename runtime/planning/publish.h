#pragma once

#include "ctest/plan_script.h"
#include "planning/plan.h"

namespace paretest {

/// Writes the plans that test processes obey into `run_folder`, and adds the rest to `script`.
void publish_plan(const Suite& suite, const Plan& plan, const fs::path& run_folder,
                  PlanScript& script);

}  // namespace paretest
