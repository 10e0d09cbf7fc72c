#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sheet/address.h"

namespace sheet {

/// A cell's number, or nothing if it is empty or holds text.
using CellReader = std::function<std::optional<double>(Address)>;

/// Computes a formula such as "2*SUM(A1:A9)". Throws Error.
double evaluate(std::string_view formula, const CellReader& read_cell);

/// Applies the function with this upper-case name. Throws Error.
double call_function(const std::string& name, const std::vector<double>& arguments);

}  // namespace sheet
