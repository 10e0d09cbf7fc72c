#pragma once

// Tables written by hand, and a way to put any bytes through all that reads one.

#include <string>
#include <vector>

#include "instrument/table.h"
#include "program/fingerprints.h"

namespace paretest {

struct Entry {
  instrument::Kind kind = instrument::Kind::function;
  std::string symbol;
  Digest content = 0;
  std::vector<std::string> callees;
  std::vector<std::string> references;
};

struct Listing {
  std::vector<Entry> entries;
  std::vector<std::string> initialisers;
  std::vector<std::pair<std::string, std::string>> aliases;
};

inline std::string section_of(const Listing& listing) {
  using namespace instrument;
  const auto keys_of = [](const std::vector<std::string>& symbols) {
    std::vector<Digest> keys;
    keys.reserve(symbols.size());
    for (const std::string& symbol : symbols) keys.push_back(global_key(symbol));
    return keys;
  };
  ByteWriter block;
  write(block, BlockRecord{1});
  ByteWriter lines;
  write(lines, std::vector<LineRecord>{{0, 1}});
  ByteWriter out;
  for (const Entry& entry : listing.entries) {
    write(out, Definition{entry.kind, global_key(entry.symbol), entry.content, entry.symbol,
                          KeyList(keys_of(entry.callees)), KeyList(keys_of(entry.references)), 0, 1,
                          block.bytes(), lines.bytes()});
  }
  for (const std::string& root : listing.initialisers) write(out, ArrayRecord{global_key(root)});
  for (const auto& [alias, target] : listing.aliases) {
    write(out, AliasRecord{global_key(alias), global_key(target)});
  }
  return std::string(8, '\0') + chunk_after_address(1, out.bytes());
}

/// Returns how many blocks the section describes. Throws nothing but MalformedBytes.
inline std::size_t read_all_of(std::string_view section) {
  const instrument::Table table = instrument::read_table(section);
  const instrument::Table* tables[] = {&table, &table};
  static_cast<void>(find_fingerprints(SymbolGraph(tables)));
  for (const auto& unit : table.units) static_cast<void>(instrument::read_texts(unit.files));
  std::size_t block_count = 0;
  std::vector<instrument::LineRecord> lines;
  for (const instrument::Definition& definition : table.definitions) {
    block_count += instrument::read_blocks(definition).size();
    for (ByteReader in(definition.lines); !in.done();) instrument::read_lines(in, lines);
  }
  return block_count;
}

}  // namespace paretest
