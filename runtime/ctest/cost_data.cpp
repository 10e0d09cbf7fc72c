// The file has a line "NAME RUNS MEAN_SECONDS" for each test, then "---" and the names that failed.

#include "ctest/cost_data.h"

#include <fmt/core.h>

#include <cstdlib>
#include <map>

#include "support/text.h"

namespace paretest {
namespace {

constexpr const char* saved_name = "cost-data.txt";
constexpr double largest_number = 1e9;

struct Mean {
  int runs = 0;
  double seconds = 0;
};

struct CostData {
  std::map<std::string, Mean> means;
  std::string failed;
};

fs::path file_of(const fs::path& test_folder) {
  return test_folder / "Testing/Temporary/CTestCostData.txt";
}

CostData read_cost_data(const fs::path& file) {
  CostData data;
  if (!fs::exists(file)) return data;
  const std::string text = read_file(file);
  for (const std::string_view line : split(text, '\n')) {
    if (line == "---") {
      data.failed = text.substr(std::min<std::size_t>(line.data() - text.data() + 4, text.size()));
      break;
    }
    const std::size_t second = line.rfind(' ');
    const std::size_t first = line.substr(0, second).rfind(' ');
    if (first == std::string_view::npos) continue;
    const double runs = std::atof(&line[first]);
    const double seconds = std::atof(&line[second]);
    if (runs >= 0 && runs < largest_number && seconds >= 0 && seconds < largest_number) {
      data.means[std::string(line.substr(0, first))] = {static_cast<int>(runs), seconds};
    }
  }
  return data;
}

void write_cost_data(const fs::path& file, const CostData& data) {
  std::string text;
  for (const auto& [name, mean] : data.means) {
    text += fmt::format("{} {} {:g}\n", name, mean.runs, mean.seconds);
  }
  write_file(file, text + "---\n" + data.failed);
}

}  // namespace

void set_cost_data_aside(const fs::path& test_folder, const fs::path& run_folder, bool keep_order) {
  std::error_code absent;
  fs::rename(file_of(test_folder), run_folder / saved_name, absent);
  if (absent || !keep_order) return;
  CostData data = read_cost_data(run_folder / saved_name);
  for (auto& [name, mean] : data.means) mean.runs = 0;
  write_cost_data(file_of(test_folder), data);
}

TimesByName restore_cost_data(const fs::path& test_folder, const fs::path& run_folder) {
  CostData data = read_cost_data(run_folder / saved_name);
  const CostData fresh = read_cost_data(file_of(test_folder));
  TimesByName times;
  for (const auto& [name, added] : fresh.means) {
    if (added.runs <= 0) continue;
    times[name] = static_cast<Microseconds>(added.seconds * 1e6);
    Mean& mean = data.means[name];
    const double total = mean.runs * mean.seconds + added.runs * added.seconds;
    mean.runs += added.runs;
    mean.seconds = total / mean.runs;
  }
  if (!fresh.means.empty()) data.failed = fresh.failed;
  write_cost_data(file_of(test_folder), data);
  return times;
}

}  // namespace paretest
