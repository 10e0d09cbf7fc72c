#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sheet {

constexpr int max_columns = 16384;
constexpr int max_rows = 1048576;

/// A cell's place, counted from 0.
struct Address {
  int row = 0;
  int column = 0;
};

bool operator==(Address one, Address other);
bool operator<(Address one, Address other);

/// Reads "B7", in either case.
std::optional<Address> parse_address(std::string_view text);

std::string to_string(Address address);

/// The rectangle with these opposite corners, row by row.
std::vector<Address> cells_between(Address one, Address other);

}  // namespace sheet
