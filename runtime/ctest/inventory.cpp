#include "ctest/inventory.h"

#include <fmt/core.h>

#include <atomic>
#include <map>

#include "spool/trace.h"
#include "support/parallel.h"
#include "support/process.h"
#include "support/text.h"

namespace paretest {
namespace {

constexpr int listing_timeout_s = 30;

bool start_listing(const Launch& launch, std::size_t tag, const fs::path& cmake,
                   const fs::path& spool) {
  Process process{{}, launch.folder, launch.environment, listing_timeout_s};
  process.environment.insert(process.environment.end(),
                             {"PARETEST_LIST=1", "PARETEST_RUN_DIR=" + spool.string(),
                              fmt::format("PARETEST_LAUNCH={:016x}", tag)});
  if (!launch.environment_modification.empty()) {
    process.command = {cmake, "-E", "env"};
    for (const std::string& modification : launch.environment_modification) {
      process.command.insert(process.command.end(), {"--modify", modification});
    }
    process.command.emplace_back("--");
  }
  process.command.append_range(launch.command);
  return run_process(process).succeeded;
}

}  // namespace

std::vector<Inventory> list_cases(std::span<const Launch* const> launches, const fs::path& cmake,
                                  const fs::path& scratch) {
  std::vector<Inventory> inventories(launches.size());
  if (launches.empty()) return inventories;
  const fs::path spool = scratch / "inventories";
  fs::create_directory(spool);

  std::vector<std::atomic<bool>> succeeded(launches.size());
  // Two copies of one program might both want a port or a lock file that its main takes.
  std::map<std::string_view, std::vector<std::size_t>> by_program;
  for (std::size_t index = 0; index < launches.size(); ++index) {
    by_program[launches[index]->command.at(0)].push_back(index);
  }
  in_parallel(by_program.size(), [&](std::size_t program) {
    for (const std::size_t index :
         std::next(by_program.begin(), static_cast<std::ptrdiff_t>(program))->second) {
      succeeded[index] = start_listing(*launches[index], index + 1, cmake, spool);
    }
  });

  for (Trace& trace : read_traces(spool)) {
    const std::size_t index = trace.launch_tag - 1;
    if (index < launches.size() && succeeded[index] && !trace.inventory.empty()) {
      inventories[index] = std::move(trace.inventory);
    }
  }
  return inventories;
}

bool environment_chooses_cases() {
  for (const char* name : {"GTEST_FILTER", "GTEST_ALSO_RUN_DISABLED_TESTS", "GTEST_TOTAL_SHARDS",
                           "TESTBRIDGE_TEST_ONLY"}) {
    if (!environment_value(name).empty()) return true;
  }
  return false;
}

}  // namespace paretest
