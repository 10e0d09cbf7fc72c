#include <algorithm>
#include <array>
#include <memory>

#include "cli/build_options.h"
#include "cli/json_output.h"
#include "report/diagnosis.h"

namespace paretest {
namespace {

struct DoctorOptions {
  BuildOptions build;
  bool json = false;
};

std::string_view name_of(Health health) {
  constexpr std::array<std::string_view, 3> names = {"ok", "warning", "error"};
  return names.at(static_cast<std::size_t>(health));
}

ExitCode doctor(const DoctorOptions& options) {
  const std::vector<Finding> findings =
      diagnose(options.build.folder_or_here(), options.build.build_type);
  const bool healthy = std::ranges::none_of(
      findings, [](const Finding& finding) { return finding.health == Health::error; });
  Json checks = Json::array();
  for (const auto& [topic, health, detail, next_step] : findings) {
    checks.push_back(
        {{"topic", topic}, {"status", name_of(health)}, {"detail", detail}, {"next", next_step}});
    if (options.json) continue;
    fmt::print("{:>7}  {:<9} {}\n", name_of(health), topic, detail);
    if (!next_step.empty()) fmt::print("{:18} next: {}\n", "", next_step);
  }
  if (options.json) print_json({{"ok", healthy}, {"checks", checks}});
  return healthy ? ExitCode::success : ExitCode::setup;
}

}  // namespace

Command doctor_command() {
  const auto options = std::make_shared<DoctorOptions>();
  Command command{"doctor", "Check the set-up, the settings and the history",
                  "Exits with 4 if it finds an error.\n\nExample:\n  paretest doctor -B build",
                  build_options(options->build), [options] { return doctor(*options); }};
  command.options.push_back(json_option(options->json));
  return command;
}

}  // namespace paretest
