#include "program/source_lines.h"

namespace paretest {
namespace {

SourceLine translate(instrument::LineRecord record, std::span<const std::uint32_t> file_indexes) {
  if (record.file >= file_indexes.size()) throw MalformedBytes("a line is in no file");
  return {file_indexes[record.file], record.line};
}

}  // namespace

std::span<const SourceLine> FunctionLines::of_block(std::size_t block) const {
  if (block + 1 >= block_starts.size()) return {};
  return std::span(lines).subspan(block_starts[block],
                                  block_starts[block + 1] - block_starts[block]);
}

SourceLines::SourceLines(std::span<const std::shared_ptr<const ModuleFile>> modules)
    : modules_(modules) {
  DigestMap known;
  for (const auto& module : modules) {
    auto& units = indexes_.emplace_back();
    for (const instrument::UnitRecord& unit : module->table().units) {
      std::vector<std::uint32_t>& indexes = units.emplace_back();
      for (const std::string_view path : instrument::read_texts(unit.files)) {
        indexes.push_back(known.emplace(digest_of(path), files_.size()));
        if (indexes.back() == files_.size()) files_.emplace_back(path);
      }
    }
  }
}

std::optional<SourceLine> SourceLines::first_line(std::size_t module,
                                                  const instrument::Definition& function) const {
  if (function.block_count == 0) return std::nullopt;
  ByteReader in(function.lines);
  std::vector<instrument::LineRecord> records;
  instrument::read_lines(in, records);
  if (records.empty()) return std::nullopt;
  return translate(records.front(), indexes_[module][modules_[module]->unit_of(function)]);
}

void SourceLines::decode(std::size_t module, const instrument::Definition& function,
                         FunctionLines& out) const {
  const std::vector<std::uint32_t>& indexes = indexes_[module][modules_[module]->unit_of(function)];
  ByteReader in(function.lines);
  std::vector<instrument::LineRecord> records;
  for (std::uint32_t block = 0; block < function.block_count; ++block) {
    instrument::read_lines(in, records);
    for (const instrument::LineRecord& record : records) {
      out.lines.push_back(translate(record, indexes));
    }
    out.block_starts.push_back(out.lines.size());
  }
}

}  // namespace paretest
