#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "sheet/address.h"
#include "sheet/csv.h"

namespace sheet {

/// Cells that hold text, a number, or a formula that starts with "=".
class Sheet {
 public:
  Sheet() = default;
  explicit Sheet(const Table& table);

  /// An empty `content` clears the cell.
  void set(Address address, const std::string& content);

  /// The cell's number, if it has one. Throws Error if its formula fails.
  std::optional<double> number(Address address);

  /// What the cell shows: its text, its number or an error code.
  std::string shown(Address address);

  /// What every cell shows.
  Table to_table();

 private:
  double compute(Address address, const std::string& formula);

  std::map<Address, std::string> contents_;
  std::map<Address, double> results_;
  std::set<Address> in_progress_;
};

}  // namespace sheet
