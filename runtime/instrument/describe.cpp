#include "instrument/describe.h"

#include <algorithm>
#include <unordered_map>

#include "instrument/content.h"
#include "instrument/flow.h"
#include "instrument/initialiser.h"
#include "instrument/keys.h"
#include "instrument/syntax.h"
#include "support/digest_map.h"

namespace paretest::instrument {
namespace {

/// The file that was compiled. Before DWARF 5, the first directive has no more than its name.
std::string source_of(const Assembly& assembly, const Origin& origin) {
  if (assembly.source_name.starts_with('<')) return assembly.source_name;
  const fs::path name = fs::path(assembly.source_name).filename();
  for (const auto& [number, path] : assembly.files) {
    if (fs::path(path).filename() == name) return origin.portable_path(path);
  }
  return origin.roots().portable(assembly.source_name);
}

class Describer {
 public:
  Describer(const Assembly& assembly, const Origin& origin)
      : assembly_(assembly),
        origin_(origin),
        source_(source_of(assembly, origin_)),
        contents_(assembly, find_keys(assembly, source_)),
        flows_(assembly, contents_) {
    chunk_index("");
  }

  Description describe(const std::vector<std::vector<MachineBlock>>& blocks) && {
    for (std::size_t index = 0; index < blocks.size(); ++index) add_routine(index, blocks[index]);
    for (std::size_t index = 0; index < assembly_.data.size(); ++index) add_datum(index);
    for (const ArrayEntry& entry : assembly_.array_entries) {
      write(records(entry.group),
            ArrayRecord{contents_.key_of(entry.symbol), entry.priority, entry.is_finaliser});
    }
    ByteWriter undefined;
    for (SymbolId id = 0; id < assembly_.symbols.size(); ++id) {
      const Symbol& symbol = assembly_.symbols[id];
      if (symbol.place == Place::alias && symbol.is_global) add_alias(id);
      if (symbol.place == Place::undefined) undefined.text(symbol.name);
    }
    write(records(""), UnitRecord{0, source_, files_.bytes(), undefined.bytes()});
    result_.unit_id = digest_of(files_.bytes(), digest_of(source_));
    return std::move(result_);
  }

 private:
  std::size_t chunk_index(std::string_view group) {
    const auto [entry, is_new] = chunk_indexes_.try_emplace(group, result_.chunks.size());
    if (is_new) result_.chunks.push_back({.group = group});
    return entry->second;
  }

  ByteWriter& records(std::string_view group) { return result_.chunks[chunk_index(group)].records; }

  /// The unit lists only the files that its code comes from.
  std::uint32_t file_index(std::uint32_t number) {
    const auto [entry, is_new] = file_indexes_.try_emplace(number, file_indexes_.size());
    if (is_new) {
      const auto file = assembly_.files.find(number);
      if (file == assembly_.files.end()) throw NotUnderstood("a line is in an unnamed file");
      const std::string path = origin_.portable_path(file->second);
      files_.text(path);
      is_projects_file_.push_back(!path.starts_with('/'));
    }
    return entry->second;
  }

  std::span<const LineRecord> lines_of(const Routine& routine, const MachineBlock& block) {
    // Until its first mark, a block goes on with the line before it.
    const bool starts_with_mark = block.marks_begin < block.marks_end &&
                                  routine.marks[block.marks_begin].position <= block.begin;
    const std::uint32_t first =
        block.marks_begin - (starts_with_mark || block.marks_begin == 0 ? 0 : 1);
    lines_.clear();
    for (std::uint32_t index = first; index < block.marks_end; ++index) {
      const LineMark& mark = routine.marks[index];
      if (mark.line != 0) lines_.push_back({file_index(mark.file), mark.line});
    }
    std::ranges::sort(lines_);
    lines_.erase(std::unique(lines_.begin(), lines_.end()), lines_.end());
    return lines_;
  }

  BlockRecord record_of(const Routine& routine, const MachineBlock& block,
                        const DigestMap& callee_indexes) const {
    BlockRecord record;
    for (std::uint32_t at = block.begin; at < block.end; ++at) {
      record.instructions += routine.instructions[at].count;
    }
    const Instruction& last = routine.instructions[block.end - 1];
    if (const std::optional<SymbolId> target = named_target(routine, last)) {
      const std::uint32_t callee = callee_indexes.find(contents_.key_of(*target));
      const bool is_label = assembly_.symbols[*target].place == Place::code &&
                            assembly_.symbols[*target].position != 0;
      if (callee != DigestMap::absent && !is_label)
        record.exit = BlockRecord::first_callee + callee;
    } else if (last.operation.is_indirect) {
      const bool is_switch =
          block.end > 1 &&
          is_table_jump(routine.instructions[block.end - 2].operation, last.operation);
      if (!is_switch) record.exit = BlockRecord::indirect_call;
    }
    return record;
  }

  /// Comparing block by block gains nothing where only one test runs the code, or nobody edits it.
  bool deserves_flow(const Routine& routine) {
    return !is_test_body(assembly_.symbols[routine.symbol].name) && !routine.marks.empty() &&
           routine.marks[0].line != 0 && is_projects_file_[file_index(routine.marks[0].file)];
  }

  void add_routine(std::size_t index, std::span<const MachineBlock> blocks) {
    const Routine& routine = assembly_.routines[index];
    const Content content = contents_.of_routine(index, blocks);
    DigestMap callee_indexes(content.callees.size());
    for (std::uint32_t callee = 0; callee < content.callees.size(); ++callee) {
      callee_indexes.emplace(content.callees[callee], callee);
    }
    ByteWriter block_bytes;
    ByteWriter line_bytes;
    for (const MachineBlock& block : blocks) {
      write(block_bytes, record_of(routine, block, callee_indexes));
      write(line_bytes, lines_of(routine, block));
    }
    const std::size_t chunk = chunk_index(routine.group);
    std::size_t& counter_count = result_.chunks[chunk].counter_count;
    result_.counters.push_back({chunk, counter_count});

    Definition function = definition_of(routine.symbol, Kind::function, content);
    function.counters = counter_count;
    function.block_count = blocks.size();
    function.blocks = block_bytes.bytes();
    function.lines = line_bytes.bytes();
    const std::string flow = deserves_flow(routine) ? flows_.of_routine(index, blocks) : "";
    function.flow = flow;
    write(records(routine.group), function);
    counter_count += blocks.size();

    if (const std::optional<Body> body = without_registrations(assembly_, index)) {
      const Content rest = contents_.of_body(routine.symbol, *body);
      Definition constant = definition_of(routine.symbol, Kind::constant, rest);
      constant.key = key_without_registrations(function.key);
      write(records(routine.group), constant);
    }
  }

  Definition definition_of(SymbolId symbol, Kind kind, const Content& content) const {
    return {.kind = kind,
            .key = contents_.key_of(symbol),
            .content = content.digest,
            .symbol = assembly_.symbols[symbol].name,
            .callees = KeyList(content.callees),
            .references = KeyList(content.references)};
  }

  void add_datum(std::size_t index) {
    const Datum& datum = assembly_.data[index];
    const bool is_named = contents_.key_of(datum.symbol) != anonymous;
    if (!is_named && !datum.is_in_linker_set()) return;
    Content content = contents_.of_datum(index);
    Definition definition = definition_of(datum.symbol, datum.kind, content);
    if (is_named) write(records(datum.group), definition);
    if (!datum.is_in_linker_set()) return;

    // Each member is one more definition of the set's bounds.
    if (is_named) content.references.push_back(definition.key);
    definition.kind = Kind::constant;
    definition.content = combine(content.digest, definition.key);
    definition.references = KeyList(content.references);
    for (const std::string_view bound : {"__start_", "__stop_"}) {
      const std::string symbol = std::string(bound).append(datum.section);
      definition.symbol = symbol;
      definition.key = global_key(symbol);
      write(records(datum.group), definition);
    }
  }

  void add_alias(SymbolId id) {
    const SymbolId resolved = assembly_.resolve(id);
    const Symbol& target = assembly_.symbols[resolved];
    if (contents_.key_of(resolved) == anonymous) throw NotUnderstood("it exports unnamed data");
    std::string_view group;
    if (target.place == Place::code) group = assembly_.routines[target.owner].group;
    if (target.place == Place::data) group = assembly_.data[target.owner].group;
    write(records(group), AliasRecord{contents_.key_of(id), contents_.key_of(resolved)});
  }

  const Assembly& assembly_;
  const Origin& origin_;
  std::string source_;
  ContentFinder contents_;
  FlowFinder flows_;
  Description result_;
  std::unordered_map<std::string_view, std::size_t> chunk_indexes_;
  std::unordered_map<std::uint32_t, std::uint32_t> file_indexes_;
  ByteWriter files_;
  std::vector<bool> is_projects_file_;  ///< By index in the unit.
  std::vector<LineRecord> lines_;
};

}  // namespace

Description describe(const Assembly& assembly, const std::vector<std::vector<MachineBlock>>& blocks,
                     const Origin& origin) {
  return Describer(assembly, origin).describe(blocks);
}

}  // namespace paretest::instrument
