#include "instrument/keys.h"

#include <unordered_map>

#include "instrument/syntax.h"

namespace paretest::instrument {
namespace {

void drop_final_digits(std::string& text) {
  while (!text.empty() && is_digit(text.back())) text.pop_back();
}

bool is_anonymous(const Datum& datum, const Symbol& symbol) {
  if (symbol.is_global) return false;
  if (datum.is_exception_table || symbol.name.starts_with(".L")) return true;
  // These are named after nothing in the source, and every function may have one.
  for (const std::string_view prefix :
       {"__PRETTY_FUNCTION__.", "__func__.", "__FUNCTION__.", "CSWTCH.", "C."}) {
    if (datum.kind == Kind::constant && symbol.name.starts_with(prefix)) return true;
  }
  return false;
}

}  // namespace

std::string stable_name(std::string_view symbol) {
  // g++ names a file's initialiser after the first symbol in the file.
  for (const std::string_view prefix : {"_GLOBAL__sub_I_", "_GLOBAL__sub_D_"}) {
    if (symbol.starts_with(prefix)) return std::string(prefix);
  }
  if (is_numbered(symbol, "__tcf_")) return "__tcf_";
  std::string name;
  while (!symbol.empty()) {
    std::size_t marker_size = 0;
    if (symbol.front() == '.' || symbol.front() == '$') {
      for (const std::string_view marker : {"._anon_", "$_", "."}) {
        if (marker_size == 0 && symbol.starts_with(marker)) marker_size = marker.size();
      }
    }
    if (marker_size == 0 || marker_size == symbol.size() || !is_digit(symbol[marker_size])) {
      name.push_back(symbol.front());
      symbol.remove_prefix(1);
      continue;
    }
    // In a mangled name, the numbered word follows its length.
    if (marker_size > 1) drop_final_digits(name);
    symbol.remove_prefix(marker_size);
    while (!symbol.empty() && is_digit(symbol.front())) symbol.remove_prefix(1);
  }
  return name;
}

std::vector<Digest> find_keys(const Assembly& assembly, std::string_view source) {
  std::vector<Digest> keys(assembly.symbols.size(), anonymous);
  for (SymbolId id = 0; id < keys.size(); ++id) {
    const Symbol& symbol = assembly.symbols[id];
    const bool is_external = symbol.place == Place::undefined && !symbol.name.starts_with(".L");
    if (symbol.is_global || is_external) keys[id] = global_key(symbol.name);
  }
  const Digest unit = digest_of(source);
  std::unordered_map<Digest, std::uint32_t> namesakes;
  const auto name_local = [&](SymbolId id) {
    if (keys[id] != anonymous) return;
    const Digest name = digest_of(stable_name(assembly.symbols[id].name), unit);
    keys[id] = combine(name, namesakes[name]++);
  };
  for (const Routine& routine : assembly.routines) name_local(routine.symbol);
  for (const Datum& datum : assembly.data) {
    if (!is_anonymous(datum, assembly.symbols[datum.symbol])) name_local(datum.symbol);
  }
  return keys;
}

}  // namespace paretest::instrument
