#pragma once

// The table that the pass leaves in each object: how it is written, and how it is read.
//
// The section is not loaded at run time. A linker joins the objects' sections, and keeps that of a
// COMDAT group exactly when it keeps the group's code. Numbers, words and texts are ByteWriter's.
//
//   section     chunk...
//   chunk       word address of its counters (or 0), number version, word unit id, text record...
//   record      number tag, then one of:
//     0 unit        text source, text (text file...), text (text undefined symbol...)
//     1 unknown     text source, text reason, word digest
//     2 alias       word key, word target key
//     3 array entry word key, number priority, number is_finaliser
//     4+ definition (tag = 4 + Kind) word key, word content, text symbol, text (word callee...),
//                   text (word referenced key...), and for a function also: number first counter,
//                   number block count, text (block...), text (lines of a block...), text (flow...)
//   block       number instructions, number exit (0 no call, 1 indirect, 2 + index of the callee)
//   lines       number count, then for each: number index of the file in its unit, number line
//   flow        word content, text (word key...), number count, then for each edge: number
//               2 * target + is_certain. Histories store these too, without keys.

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.h"
#include "support/digest.h"

namespace paretest::instrument {

/// An object or linked file has this section if the pass has seen any of its code.
///
/// With --gc-sections, gold refuses a table that points to counters which it has collected, unless
/// it takes the table for debug information. Only gold goes by ".pdr", so strip keeps the table.
constexpr std::string_view table_section = ".pdr.paretest";
constexpr std::uint64_t table_version = 2;

/// The numbers are stored.
enum class Kind : std::uint8_t { function, constant, variable, thread_variable };

/// The key of a symbol that is visible outside its file.
[[nodiscard]] inline Digest global_key(std::string_view symbol) {
  return digest_of(symbol);
}

/// Keys that lie unaligned in a table.
class KeyList {
 public:
  KeyList() = default;
  explicit KeyList(std::string_view bytes) : bytes_(bytes) {}
  explicit KeyList(std::span<const Digest> keys)
      : bytes_(reinterpret_cast<const char*>(keys.data()), keys.size_bytes()) {}

  [[nodiscard]] std::size_t size() const { return bytes_.size() / sizeof(Digest); }
  [[nodiscard]] Digest operator[](std::size_t index) const {
    Digest key = 0;
    std::memcpy(&key, bytes_.data() + index * sizeof key, sizeof key);
    return key;
  }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

/// One source file.
struct UnitRecord {
  Digest id = 0;
  std::string_view source;
  std::string_view files;      ///< Texts.
  std::string_view undefined;  ///< Texts.
};

struct UnknownRecord {
  std::string_view source;
  std::string_view reason;
  Digest digest = 0;
};

struct AliasRecord {
  Digest key = 0;
  Digest target = 0;
};

struct ArrayRecord {
  Digest key = 0;
  std::uint32_t priority = 0;
  bool is_finaliser = false;
};

/// A function or named data.
struct Definition {
  Kind kind = Kind::function;
  Digest key = 0;
  Digest content = 0;  ///< Covers its anonymous data and its blocks, and other symbols by key.
  std::string_view symbol;
  KeyList callees;
  KeyList references;  ///< The symbols that it uses in any other way.

  /// Read: the address of its first counter. Written: that counter's index in the chunk.
  std::uint64_t counters = 0;
  std::uint32_t block_count = 0;
  std::string_view blocks;
  std::string_view lines;
  std::string_view flow;  ///< A record for each block, or none.
  Digest unit = 0;        ///< Read only.
};

struct BlockRecord {
  static constexpr std::uint32_t no_call = 0;
  static constexpr std::uint32_t indirect_call = 1;
  static constexpr std::uint32_t first_callee = 2;

  std::uint32_t instructions = 0;
  std::uint32_t exit = no_call;
};

struct FlowEdge {
  std::uint32_t target = 0;  ///< A block of the same function.
  bool is_certain = false;   ///< Control leaves no other way, unless a call fails to return.
  friend bool operator==(const FlowEdge&, const FlowEdge&) = default;
};

/// Blocks of equal content run the same instructions, and leave by edges of the same index.
struct FlowRecord {
  Digest content = 0;  ///< Covers its anonymous data, and other symbols by key.
  KeyList keys;        ///< Those symbols.
  std::vector<FlowEdge> edges;
};

struct LineRecord {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  friend auto operator<=>(const LineRecord&, const LineRecord&) = default;
};

void write(ByteWriter& out, const UnitRecord& unit);
void write(ByteWriter& out, const UnknownRecord& unknown);
void write(ByteWriter& out, const AliasRecord& alias);
void write(ByteWriter& out, const ArrayRecord& entry);
void write(ByteWriter& out, const Definition& definition);
void write(ByteWriter& out, const BlockRecord& block);
void write(ByteWriter& out, const FlowRecord& block);
void write(ByteWriter& out, std::span<const LineRecord> lines);

/// All of a chunk but the address that starts it, which the linker fills in.
[[nodiscard]] std::string chunk_after_address(Digest unit_id, std::string_view records);

/// The records of a section, in its order. Views point into the section.
struct Table {
  std::vector<UnitRecord> units;
  std::vector<UnknownRecord> unknowns;
  std::vector<AliasRecord> aliases;
  std::vector<ArrayRecord> array_entries;
  std::vector<Definition> definitions;
};

/// These throw MalformedBytes.
[[nodiscard]] Table read_table(std::string_view section);
[[nodiscard]] std::vector<std::string_view> read_texts(std::string_view texts);
[[nodiscard]] std::vector<BlockRecord> read_blocks(const Definition& function);
[[nodiscard]] std::vector<FlowRecord> read_flow(std::string_view flow);
/// The lines of the next block.
void read_lines(ByteReader& in, std::vector<LineRecord>& lines);

}  // namespace paretest::instrument
