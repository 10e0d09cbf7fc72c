#include "instrument/table.h"

#include <algorithm>
#include <utility>

#include "../../plugin/counter_layout.h"

namespace paretest::instrument {
namespace {

enum Tag : std::uint8_t { unit_tag, unknown_tag, alias_tag, array_tag, definition_tag };

Definition read_definition(ByteReader& in, std::uint64_t tag, std::uint64_t counters, Digest unit) {
  if (tag - definition_tag > static_cast<std::uint64_t>(Kind::thread_variable)) {
    throw MalformedBytes("a record is of no known kind");
  }
  Definition definition{.kind = static_cast<Kind>(tag - definition_tag),
                        .key = in.word(),
                        .content = in.word(),
                        .symbol = in.text(),
                        .callees = KeyList(in.text()),
                        .references = KeyList(in.text()),
                        .unit = unit};
  if (definition.kind == Kind::function) {
    definition.counters = counters + in.number() * counter_layout::counter_bytes;
    definition.block_count = in.count();
    definition.blocks = in.text();
    definition.lines = in.text();
    definition.flow = in.text();
  }
  return definition;
}

void read_chunk(ByteReader& section, Table& table) {
  const std::uint64_t counters = section.word();
  if (section.number() != table_version) throw MalformedBytes("it is of another version");
  const Digest unit = section.word();
  for (ByteReader in(section.text()); !in.done();) {
    switch (const std::uint64_t tag = in.number()) {
      case unit_tag:
        table.units.push_back({unit, in.text(), in.text(), in.text()});
        break;
      case unknown_tag:
        table.unknowns.push_back({in.text(), in.text(), in.word()});
        break;
      case alias_tag:
        table.aliases.push_back({in.word(), in.word()});
        break;
      case array_tag:
        table.array_entries.push_back(
            {in.word(), static_cast<std::uint32_t>(in.number()), in.number() != 0});
        break;
      default:
        table.definitions.push_back(read_definition(in, tag, counters, unit));
    }
  }
}

}  // namespace

void write(ByteWriter& out, const UnitRecord& unit) {
  out.number(unit_tag);
  out.text(unit.source);
  out.text(unit.files);
  out.text(unit.undefined);
}

void write(ByteWriter& out, const UnknownRecord& unknown) {
  out.number(unknown_tag);
  out.text(unknown.source);
  out.text(unknown.reason);
  out.word(unknown.digest);
}

void write(ByteWriter& out, const AliasRecord& alias) {
  out.number(alias_tag);
  out.word(alias.key);
  out.word(alias.target);
}

void write(ByteWriter& out, const ArrayRecord& entry) {
  out.number(array_tag);
  out.word(entry.key);
  out.number(entry.priority);
  out.number(entry.is_finaliser ? 1 : 0);
}

void write(ByteWriter& out, const Definition& definition) {
  out.number(definition_tag + std::to_underlying(definition.kind));
  out.word(definition.key);
  out.word(definition.content);
  out.text(definition.symbol);
  out.text(definition.callees.bytes());
  out.text(definition.references.bytes());
  if (definition.kind != Kind::function) return;
  out.number(definition.counters);
  out.number(definition.block_count);
  out.text(definition.blocks);
  out.text(definition.lines);
  out.text(definition.flow);
}

void write(ByteWriter& out, const BlockRecord& block) {
  out.number(block.instructions);
  out.number(block.exit);
}

void write(ByteWriter& out, const FlowRecord& block) {
  out.word(block.content);
  out.text(block.keys.bytes());
  out.number(block.edges.size());
  for (const FlowEdge& edge : block.edges) {
    out.number(2 * std::uint64_t{edge.target} + (edge.is_certain ? 1 : 0));
  }
}

void write(ByteWriter& out, std::span<const LineRecord> lines) {
  out.number(lines.size());
  for (const LineRecord& line : lines) {
    out.number(line.file);
    out.number(line.line);
  }
}

std::string chunk_after_address(Digest unit_id, std::string_view records) {
  ByteWriter out;
  out.number(table_version);
  out.word(unit_id);
  out.text(records);
  return out.bytes();
}

Table read_table(std::string_view section) {
  constexpr std::size_t usual_definition_bytes = 128;
  Table table;
  table.definitions.reserve(section.size() / usual_definition_bytes);
  for (ByteReader in(section); !in.done();) read_chunk(in, table);
  return table;
}

std::vector<std::string_view> read_texts(std::string_view texts) {
  std::vector<std::string_view> result;
  for (ByteReader in(texts); !in.done();) result.push_back(in.text());
  return result;
}

std::vector<BlockRecord> read_blocks(const Definition& function) {
  std::vector<BlockRecord> blocks(function.block_count);
  ByteReader in(function.blocks);
  for (BlockRecord& block : blocks) {
    block.instructions = in.number();
    block.exit = in.number();
    if (block.exit >= BlockRecord::first_callee + function.callees.size()) {
      throw MalformedBytes("a block calls a function that is not listed");
    }
  }
  return blocks;
}

std::vector<FlowRecord> read_flow(std::string_view flow) {
  std::vector<FlowRecord> blocks;
  std::uint64_t least_size = 0;
  for (ByteReader in(flow); !in.done();) {
    FlowRecord& block = blocks.emplace_back(FlowRecord{in.word(), KeyList(in.text())});
    block.edges.resize(in.count());
    for (FlowEdge& edge : block.edges) {
      const std::uint64_t number = in.number();
      least_size = std::max(least_size, number / 2 + 1);
      edge = {static_cast<std::uint32_t>(number / 2), number % 2 != 0};
    }
  }
  if (least_size > blocks.size()) throw MalformedBytes("a block leads to one that is not listed");
  return blocks;
}

void read_lines(ByteReader& in, std::vector<LineRecord>& lines) {
  lines.resize(in.count());
  for (LineRecord& line : lines) {
    line.file = in.number();
    line.line = in.number();
  }
}

}  // namespace paretest::instrument
