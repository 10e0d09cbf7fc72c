// Fuzzes the readers of what ctest writes. The first byte chooses among its log, a failing test's
// output inside that log, its cost data and its listing.

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "ctest/cost_data.h"
#include "ctest/listing.h"
#include "ctest/test_log.h"
#include "support/scratch_folder.h"

namespace paretest {
namespace {

void read_log(std::string_view log) {
  for (const Attempt& attempt : parse_test_log(log)) {
    if (attempt.wall_us < 0 || attempt.output.size() > 3000) std::abort();
  }
}

/// Nothing that a test prints makes it pass, or hides the next entry.
void read_log_around(const std::string& output) {
  if (output.contains("\"own\" ")) return;
  const std::string entry =
      "1/2 Testing: own\n1/2 Test: own\nCommand: \"unit\"\nDirectory: /\n\"own\" start time: now\n"
      "Output:\n---\n" +
      output +
      "<end of output>\nTest time = 1.00 sec\n---\nTest Failed.\n\"own\" end time: now\n\n";
  const std::vector<Attempt> attempts = parse_test_log(entry + entry);
  if (attempts.size() != 2) std::abort();
  for (const Attempt& attempt : attempts) {
    if (attempt.verdict != AttemptEnd::failed || attempt.wall_us != 1'000'000) std::abort();
  }
}

void read_cost_data(std::string_view text) {
  static const ScratchFolder folder;
  const fs::path file = folder.path() / "Testing/Temporary/CTestCostData.txt";
  fs::create_directories(file.parent_path());
  write_file(file, text);
  set_cost_data_aside(folder.path(), folder.path(), true);
  write_file(file, text);
  for (const auto& [name, time_us] : restore_cost_data(folder.path(), folder.path())) {
    if (time_us < 0) std::abort();
  }
}

void read_listing(std::string_view output) {
  try {
    for (const Launch& launch : parse_listing(output)) {
      if (launch.timeout_us < 0) std::abort();
    }
  } catch (const nlohmann::json::exception&) {
    // The hook then warns, and every test runs.
  }
}

}  // namespace
}  // namespace paretest

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace paretest;
  if (size == 0) return 0;
  const std::string_view text(reinterpret_cast<const char*>(data) + 1, size - 1);
  if (data[0] % 4 == 0) read_log(text);
  if (data[0] % 4 == 1) read_log_around(std::string(text));
  if (data[0] % 4 == 2) read_cost_data(text);
  if (data[0] % 4 == 3) read_listing(text);
  return 0;
}
