#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

#include "problem_file/problem_file.h"

namespace paretest {
namespace {

template <typename Number>
void append_list(std::string& json, const std::vector<Number>& numbers) {
  constexpr std::size_t widest = std::numeric_limits<Number>::digits10 + 3;
  json += '[';
  const std::size_t start = json.size();
  json.resize(start + numbers.size() * widest);
  char* end = json.data() + start;
  for (const Number number : numbers) {
    end = std::to_chars(end, end + widest, number).ptr;
    *end++ = ',';
  }
  json.resize(end - json.data() - (numbers.empty() ? 0 : 1));
  json += ']';
}

std::string dumped(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string problem_json(const Problem& problem) {
  std::string json = fmt::format(R"({{"format": "{}", "requirements": {}, "faults": {})",
                                 problem_format, problem.weights.size(), problem.fault_count);
  if (std::ranges::any_of(problem.weights, [](Weight weight) { return weight != 1; })) {
    json += ",\n \"weights\": ";
    append_list(json, problem.weights);
  }
  if (!problem.labels.empty()) json += ",\n \"labels\": " + dumped(problem.labels);
  json += ",\n \"tests\": [";
  const char* separator = "";
  for (const ProblemTest& test : problem.tests) {
    json += fmt::format("{}\n  {{\"name\": {}, \"cost\": {}, \"covers\": ", separator,
                        dumped(test.name), test.cost);
    append_list(json, test.covers);
    json += ", \"faults\": ";
    append_list(json, test.faults);
    json += '}';
    separator = ",";
  }
  json += "]}\n";
  return json;
}

void append_subset_members(std::string& json, const Subset& subset) {
  json += fmt::format(R"("cost": {}, "coverage": {}, "faults": {}, "tests": )", subset.cost,
                      subset.coverage, subset.faults);
  append_list(json, subset.tests);
}

}  // namespace paretest
