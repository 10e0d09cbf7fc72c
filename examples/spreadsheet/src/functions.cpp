#include <algorithm>
#include <cmath>

#include "sheet/calendar.h"
#include "sheet/error.h"
#include "sheet/formula.h"
#include "sheet/statistics.h"

namespace sheet {
namespace {

using Numbers = std::vector<double>;

Numbers exactly(std::size_t count, const Numbers& arguments) {
  if (arguments.size() != count) throw Error("#ARGS!");
  return arguments;
}

int whole(double number) {
  if (std::abs(number) > 1e6) throw Error("#NUM!");
  return static_cast<int>(number);
}

double square_root(const Numbers& arguments) {
  if (arguments[0] < 0) throw Error("#NUM!");
  return std::sqrt(arguments[0]);
}

double round_to_places(const Numbers& arguments) {
  const double scale = std::pow(10.0, whole(arguments[1]));
  return std::round(arguments[0] * scale) / scale;
}

double date(const Numbers& arguments) {
  return to_serial({whole(arguments[0]), whole(arguments[1]), whole(arguments[2])});
}

double count_workdays(const Numbers& arguments) {
  return workdays(whole(arguments[0]), whole(arguments[1]));
}

double largest(const Numbers& arguments) {
  return arguments.empty() ? 0 : *std::max_element(arguments.begin(), arguments.end());
}

}  // namespace

double call_function(const std::string& name, const Numbers& arguments) {
  if (name == "SUM") return sum(arguments);
  if (name == "COUNT") return static_cast<double>(arguments.size());
  if (name == "AVERAGE") return mean(arguments);
  if (name == "MEDIAN") return median(arguments);
  if (name == "STDEV") return standard_deviation(arguments);
  if (name == "MAX") return largest(arguments);
  if (name == "SQRT") return square_root(exactly(1, arguments));
  if (name == "ROUND") return round_to_places(exactly(2, arguments));
  if (name == "DATE") return date(exactly(3, arguments));
  if (name == "WORKDAYS") return count_workdays(exactly(2, arguments));
  throw Error("#NAME?");
}

}  // namespace sheet
