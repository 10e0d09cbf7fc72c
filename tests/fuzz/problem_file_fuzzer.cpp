// Fuzzes the problem reader and the parsers of amounts. What the reader accepts must be JSON to
// nlohmann/json too, must survive being written and read again, and must be safe to search.

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "problem_file/amounts.h"
#include "problem_file/problem_file.h"
#include "selection/front.h"
#include "selection/select.h"
#include "support/user_error.h"

namespace paretest {
namespace {

void check_problem(std::string_view text) {
  const Problem problem = parse_problem(text, "input");
  if (!nlohmann::json::accept(text)) std::abort();
  if (problem.weights.size() + problem.fault_count > 10'000) return;
  const std::string written = problem_json(problem);
  if (problem_json(parse_problem(written, "output")) != written) std::abort();
  const SearchOptions options{.with_faults = text.size() % 2 == 0, .effort = 0.001};
  for (const Subset& point : pareto_front(problem, options).points) {
    if (select_subset(problem, point.cost, options).bound < point.coverage) std::abort();
    if (!options.with_faults && minimize(problem, point.coverage, options).bound > point.cost) {
      std::abort();
    }
  }
}

void check_amounts(std::string_view text) {
  if (parse_cost(text, max_total_cost) < 0) std::abort();
  if (parse_coverage(text, max_total_weight) > max_total_weight) std::abort();
}

}  // namespace
}  // namespace paretest

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const auto check : {paretest::check_problem, paretest::check_amounts}) {
    try {
      check({reinterpret_cast<const char*>(data), size});
    } catch (const paretest::UserError&) {
      // Refusing is a right answer.
    }
  }
  return 0;
}
