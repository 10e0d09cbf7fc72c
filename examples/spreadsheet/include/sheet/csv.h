#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sheet {

using Table = std::vector<std::vector<std::string>>;

/// Takes LF or CRLF, and quoted fields. Throws Error if a quote is never closed.
Table read_csv(std::string_view text);

/// Quotes only the fields that need it.
std::string write_csv(const Table& table);

}  // namespace sheet
