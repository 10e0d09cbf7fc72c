#include "sheet/address.h"

#include <algorithm>
#include <cctype>

namespace sheet {

bool operator==(Address one, Address other) {
  return one.row == other.row && one.column == other.column;
}

bool operator<(Address one, Address other) {
  return one.row != other.row ? one.row < other.row : one.column < other.column;
}

std::optional<Address> parse_address(std::string_view text) {
  int column = 0;
  int row = 0;
  for (const unsigned char character : text) {
    if (std::isalpha(character) != 0 && row == 0) {
      column = column * 26 + (std::toupper(character) - 'A' + 1);
    } else if (std::isdigit(character) != 0 && (row > 0 || character != '0')) {
      row = row * 10 + (character - '0');
    } else {
      return std::nullopt;
    }
    if (column > max_columns || row > max_rows) return std::nullopt;
  }
  if (column == 0 || row == 0) return std::nullopt;
  return Address{row - 1, column - 1};
}

std::string to_string(Address address) {
  std::string letters;
  for (int rest = address.column + 1; rest > 0; rest = (rest - 1) / 26) {
    letters.insert(letters.begin(), static_cast<char>('A' + (rest - 1) % 26));
  }
  return letters + std::to_string(address.row + 1);
}

std::vector<Address> cells_between(Address one, Address other) {
  const auto [top, bottom] = std::minmax(one.row, other.row);
  const auto [left, right] = std::minmax(one.column, other.column);
  std::vector<Address> cells;
  for (int row = top; row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) cells.push_back({row, column});
  }
  return cells;
}

}  // namespace sheet
