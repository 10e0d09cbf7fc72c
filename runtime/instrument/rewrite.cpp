#include "instrument/rewrite.h"

#include "../../plugin/counter_layout.h"
#include "instrument/section_names.h"
#include "instrument/syntax.h"

namespace paretest::instrument {
namespace {

namespace layout = counter_layout;

// Linkers order unknown sections by name or by first appearance. Either gives this order.
constexpr std::string_view begin_section = ".paretest.1begin";
constexpr std::string_view counter_section = ".paretest.2counters";
constexpr std::string_view pad_section = ".paretest.3pad";
constexpr std::string_view module_group = "paretest.module";

std::string counter_label(std::size_t chunk) {
  return ".Lparetest" + std::to_string(chunk);
}

void append_section(std::string& out, std::string_view name, std::string_view flags,
                    std::string_view type, std::string_view group) {
  out.append(".section ").append(name).append(",\"").append(flags);
  out.append(group.empty() ? "\",@" : "G\",@").append(type);
  if (!group.empty()) out.append(",").append(group).append(",comdat");
  out.push_back('\n');
}

void append_zeros(std::string& out, std::string_view label, std::uint64_t alignment,
                  std::uint64_t size) {
  out.append(".balign ").append(std::to_string(alignment)).append("\n");
  out.append(label).append(":.zero ").append(std::to_string(size)).append("\n");
}

/// What each module needs once: the bounds of its counters, and the note that leads to them. The
/// unused counter keeps the three sections in order even if the linker collects all the others.
void append_module_group(std::string& out) {
  append_section(out, begin_section, "awR", "nobits", module_group);
  append_zeros(out, ".Lparetest_begin", layout::page_bytes, layout::counter_bytes);
  append_section(out, counter_section, "awR", "nobits", module_group);
  append_zeros(out, ".Lparetest_unused", layout::counter_bytes, layout::counter_bytes);
  append_section(out, pad_section, "awR", "nobits", module_group);
  append_zeros(out, ".Lparetest_pad", layout::page_bytes, layout::pad_bytes);

  append_section(out, ".note.paretest", "aR", "note", module_group);
  out += ".balign 4\n.long " + std::to_string(sizeof layout::note_name) + "," +
         std::to_string(sizeof(layout::NoteDescriptor)) + "," + std::to_string(layout::note_type) +
         "\n.asciz \"" + layout::note_name + "\"\n.balign 4\n.long " +
         std::to_string(layout::format_version) +
         "\n.long .Lparetest_begin-.\n.long .Lparetest_pad-.\n";
}

void append_table(std::string& out, std::string_view section, std::string_view group,
                  std::string_view counters, Digest unit_id, std::string_view records) {
  // A group's table lives and dies with the group. Any other must survive --gc-sections.
  append_section(out, section, group.empty() ? "R" : "", "progbits", group);
  out.append(".quad ").append(counters).append("\n.ascii ");
  append_quoted(out, chunk_after_address(unit_id, records));
  out.push_back('\n');
}

void append_chunk(std::string& out, const Description& description, std::size_t index) {
  const Chunk& chunk = description.chunks[index];
  const std::string counters = chunk.counter_count == 0 ? "0" : counter_label(index);
  if (chunk.counter_count != 0) {
    append_section(out, numbered_section(counter_section, index), "aw", "nobits", chunk.group);
    append_zeros(out, counters, layout::counter_bytes, chunk.counter_count * layout::counter_bytes);
  }
  append_table(out, numbered_section(table_section, index), chunk.group, counters,
               description.unit_id, chunk.records.bytes());
}

/// The digest of a file with the files that it includes.
Digest digest_of_source(std::string_view text, const Origin& origin) {
  Digest digest = digest_of(origin.roots().portable(text));
  for (const std::string_view directive : {".incbin", ".include"}) {
    for (std::size_t at = 0; (at = text.find(directive, at)) != std::string_view::npos;) {
      at += directive.size();
      std::string_view rest = text.substr(at, text.find('\n', at) - at);
      std::string name;
      std::error_code absent;
      if (take_string(rest, name) && fs::is_regular_file(origin.folder() / name, absent)) {
        digest = digest_of(read_file(origin.folder() / name), digest);
      }
    }
  }
  return digest;
}

/// The name in a file's first .file directive, or nothing.
std::string declared_source(std::string_view text) {
  constexpr std::string_view directive = ".file\t";
  std::string name;
  if (const std::size_t at = text.find(directive); at != std::string_view::npos) {
    std::string_view rest = text.substr(at + directive.size());
    take_string(rest, name);
  }
  return name;
}

}  // namespace

std::string instrumented(std::string_view text, const Origin& origin) {
  const Assembly assembly = parse_assembly(text, origin.roots());
  const std::vector<std::vector<MachineBlock>> blocks = find_blocks(assembly);
  const Description description = describe(assembly, blocks, origin);

  std::string out;
  out.reserve(2 * text.size());
  append_module_group(out);
  out += ".text\n";
  std::size_t copied = 0;
  for (std::size_t routine = 0; routine < blocks.size(); ++routine) {
    const std::string label = counter_label(description.counters[routine].chunk) + "+";
    std::size_t counter = description.counters[routine].index;
    for (const MachineBlock& block : blocks[routine]) {
      out.append(text.substr(copied, block.counter_offset - copied));
      copied = block.counter_offset;
      const std::string address = label + std::to_string(counter++ * layout::counter_bytes);
      if (block.flags_are_live) {
        append_careful_increment(out, address, block.frame_is_on_stack);
      } else {
        append_increment(out, address);
      }
    }
  }
  out.append(text.substr(copied)).push_back('\n');

  // The initialisers of a file's groups run before its own, and the table keeps that order.
  for (std::size_t chunk = 1; chunk < description.chunks.size(); ++chunk) {
    append_chunk(out, description, chunk);
  }
  append_chunk(out, description, 0);
  return out;
}

std::string unknown_unit_record(std::string_view text, const fs::path& path,
                                std::string_view reason, const Origin& origin) {
  std::string source = origin.roots().portable(declared_source(text));
  if (source.empty() && !path.empty()) source = origin.portable_path(path);
  ByteWriter records;
  write(records, UnknownRecord{source, reason, digest_of_source(text, origin)});
  std::string out = "\n";
  append_table(out, table_section, "", "0", 0, records.bytes());
  return out;
}

}  // namespace paretest::instrument
