#include "sheet/sheet.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "sheet/error.h"
#include "sheet/formula.h"

namespace sheet {

Sheet::Sheet(const Table& table) {
  Address address;
  for (const std::vector<std::string>& row : table) {
    for (const std::string& content : row) {
      set(address, content);
      ++address.column;
    }
    address = {address.row + 1, 0};
  }
}

void Sheet::set(Address address, const std::string& content) {
  results_.clear();
  if (content.empty()) {
    contents_.erase(address);
  } else {
    contents_[address] = content;
  }
}

std::optional<double> Sheet::number(Address address) {
  const auto found = contents_.find(address);
  if (found == contents_.end()) return std::nullopt;
  const std::string& content = found->second;
  if (content.front() == '=') return compute(address, content.substr(1));
  double value = 0;
  const char* end = content.data() + content.size();
  if (std::from_chars(content.data(), end, value).ptr != end) return std::nullopt;
  return value;
}

double Sheet::compute(Address address, const std::string& formula) {
  if (const auto known = results_.find(address); known != results_.end()) return known->second;
  if (!in_progress_.insert(address).second) throw Error("#CYCLE!");
  try {
    const double value = evaluate(formula, [this](Address other) { return number(other); });
    in_progress_.erase(address);
    return results_[address] = value;
  } catch (const Error&) {
    in_progress_.erase(address);
    throw;
  }
}

std::string Sheet::shown(Address address) {
  try {
    if (const std::optional<double> value = number(address)) {
      std::ostringstream text;
      text.precision(12);
      text << *value;
      return text.str();
    }
  } catch (const Error& error) {
    return error.what();
  }
  const auto found = contents_.find(address);
  return found == contents_.end() ? "" : found->second;
}

Table Sheet::to_table() {
  Address size;
  for (const auto& [address, content] : contents_) {
    size = {address.row + 1, std::max(size.column, address.column + 1)};
  }
  Table table(size.row, std::vector<std::string>(size.column));
  for (const auto& [address, content] : contents_) {
    table[address.row][address.column] = shown(address);
  }
  return table;
}

}  // namespace sheet
