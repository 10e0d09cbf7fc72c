#include "sheet/statistics.h"

#include <algorithm>
#include <cmath>

#include "sheet/error.h"

namespace sheet {

double sum(const std::vector<double>& numbers) {
  double total = 0;
  double lost = 0;
  for (const double number : numbers) {
    const double next = total + number;
    lost += std::abs(total) >= std::abs(number) ? (total - next) + number : (number - next) + total;
    total = next;
  }
  return total + lost;
}

double mean(const std::vector<double>& numbers) {
  if (numbers.empty()) throw Error("#DIV/0!");
  return sum(numbers) / static_cast<double>(numbers.size());
}

double median(std::vector<double> numbers) {
  if (numbers.empty()) throw Error("#NUM!");
  std::sort(numbers.begin(), numbers.end());
  const std::size_t middle = numbers.size() / 2;
  if (numbers.size() % 2 == 1) return numbers[middle];
  return (numbers[middle - 1] + numbers[middle]) / 2;
}

double standard_deviation(const std::vector<double>& numbers) {
  if (numbers.size() < 2) throw Error("#DIV/0!");
  const double centre = mean(numbers);
  double squares = 0;
  for (const double number : numbers) squares += (number - centre) * (number - centre);
  return std::sqrt(squares / static_cast<double>(numbers.size() - 1));
}

}  // namespace sheet
