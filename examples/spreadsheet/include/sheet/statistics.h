#pragma once

// Each function throws Error if it has too few numbers.

#include <vector>

namespace sheet {

/// Keeps small terms that plain addition would round away.
double sum(const std::vector<double>& numbers);

double mean(const std::vector<double>& numbers);

double median(std::vector<double> numbers);

/// Of a sample.
double standard_deviation(const std::vector<double>& numbers);

}  // namespace sheet
