#include "sheet/csv.h"

#include <algorithm>

#include "sheet/error.h"

namespace sheet {
namespace {

bool take(std::string_view& text, char character) {
  if (text.empty() || text.front() != character) return false;
  text.remove_prefix(1);
  return true;
}

/// Reads from after a field's opening quote to after its closing one.
std::string take_quoted(std::string_view& text) {
  std::string field;
  while (true) {
    const std::size_t quote = text.find('"');
    if (quote == std::string_view::npos) throw Error("#QUOTE!");
    field += text.substr(0, quote);
    text.remove_prefix(quote + 1);
    if (!take(text, '"')) return field;
    field += '"';
  }
}

std::string take_field(std::string_view& text) {
  std::string field = take(text, '"') ? take_quoted(text) : "";
  const std::size_t length = std::min(text.find_first_of(",\r\n"), text.size());
  field += text.substr(0, length);
  text.remove_prefix(length);
  return field;
}

std::string quote_if_needed(const std::string& field) {
  if (field.find_first_of(",\"\r\n") == std::string::npos) return field;
  std::string result = "\"";
  for (const char character : field) result.append(character == '"' ? 2 : 1, character);
  return result + '"';
}

}  // namespace

Table read_csv(std::string_view text) {
  Table table;
  while (!text.empty()) {
    std::vector<std::string>& row = table.emplace_back();
    do {
      row.push_back(take_field(text));
    } while (take(text, ','));
    take(text, '\r');
    take(text, '\n');
  }
  return table;
}

std::string write_csv(const Table& table) {
  std::string text;
  for (const std::vector<std::string>& row : table) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (column > 0) text += ',';
      text += quote_if_needed(row[column]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace sheet
