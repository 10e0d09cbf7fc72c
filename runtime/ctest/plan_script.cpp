#include "ctest/plan_script.h"

#include <fmt/core.h>

namespace paretest {

std::string cmake_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : text) {
    if (character == '"' || character == '\\' || character == '$') quoted += '\\';
    quoted += character;
  }
  return quoted + '"';
}

void PlanScript::set(std::string_view kind, const Launch& launch, std::string_view value) {
  const std::string variable = fmt::format("_paretest_{}_{}", kind, launch.name);
  script_ += fmt::format("set({} {})\n", cmake_quoted(variable), value);
}

void PlanScript::drop(const Launch& launch) {
  set("drop", launch, "1");
}

void PlanScript::prioritise(const Launch& launch, std::size_t priority) {
  set("cost", launch, std::to_string(priority));
  if (launch.has_cost) script_ += "set(_paretest_override_costs TRUE)\n";
}

void PlanScript::tag(const Launch& launch, std::uint64_t launch_tag) {
  set("tag", launch, fmt::format("{:016x}", launch_tag));
}

void PlanScript::publish(const fs::path& run_folder) const {
  if (!script_.empty()) write_file(run_folder / "plan.cmake", script_);
}

}  // namespace paretest
