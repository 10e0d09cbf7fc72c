// g++ and clang write a call site as four values, and nothing else in a table names code:
//
//     .uleb128 .LEHB0-.LFB0     where it starts
//     .uleb128 .LEHE0-.LEHB0    its length
//     .uleb128 .L5-.LFB0        its landing pad, or 0
//     .uleb128 0x1              its chain of handlers

#include "instrument/exception_table.h"

#include <algorithm>

#include "instrument/blocks.h"
#include "instrument/syntax.h"

namespace paretest::instrument {
namespace {

/// One directive of a table.
struct Value {
  std::string_view shape;
  std::span<const Use> uses;
};

std::vector<Value> values_of(const Body& body) {
  std::vector<Value> values;
  std::span<const Use> uses = body.uses;
  for (std::string_view rest = body.shape; !rest.empty();) {
    const std::string_view shape = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    const std::size_t gaps = std::ranges::count(shape, symbol_gap);
    values.push_back({shape, uses.first(std::min(gaps, uses.size()))});
    uses = uses.subspan(values.back().uses.size());
    rest.remove_prefix(shape.size());
  }
  return values;
}

std::optional<CallSite> read_site(const Assembly& assembly, std::size_t routine,
                                  std::span<const Value> values) {
  const auto place = [&](const Value& value) {
    return value.uses.size() == 2 ? position_in(assembly, routine, value.uses[0].symbol)
                                  : std::nullopt;
  };
  if (values.size() < 4) return std::nullopt;
  const std::optional<std::uint32_t> begin = place(values[0]);
  const std::optional<std::uint32_t> end = place(values[1]);
  const std::optional<std::uint32_t> landing = place(values[2]);
  if (!begin || !end || values[1].uses[1].symbol != values[0].uses[0].symbol ||
      (!landing && !values[2].uses.empty()) || !values[3].uses.empty()) {
    return std::nullopt;
  }
  return CallSite{*begin, *end, landing, std::string(values[2].shape).append(values[3].shape)};
}

}  // namespace

bool read_exception_table(const Assembly& assembly, std::size_t routine, std::uint32_t table,
                          ExceptionTables& tables) {
  const std::vector<Value> values = values_of(assembly.data[table].body);
  const auto is_code = [&](const Use& use) {
    const Place place = assembly.symbols[use.symbol].place;
    return place == Place::code || place == Place::between;
  };
  for (std::size_t at = 0; at < values.size();) {
    if (std::ranges::any_of(values[at].uses, is_code)) {
      std::optional<CallSite> site = read_site(assembly, routine, std::span(values).subspan(at));
      if (!site) return false;
      // A cold part has handlers of its own, with the same numbers.
      site->action += std::to_string(tables.rest.shape.size());
      tables.sites.push_back(std::move(*site));
      at += 4;
      continue;
    }
    tables.rest.shape += values[at].shape;
    for (const Use& use : values[at++].uses) {
      const Symbol& target = assembly.symbols[use.symbol];
      const bool measures_table = target.place == Place::data && target.owner == table;
      if (!measures_table) tables.rest.uses.push_back(use);
    }
  }
  return true;
}

}  // namespace paretest::instrument
