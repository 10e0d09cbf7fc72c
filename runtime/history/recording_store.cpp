// Stored forms, in ByteWriter's encoding. Objects are compressed, and found by the digest of their
// plain bytes.
//   recording:  the program version's id (0 for none), then each part's role and footprint id
//   footprint:  a count of block words, each as the step from the previous function id, the word
//               and the bits; a count of inputs, each as kind, path and digest; why it is unknown;
//               whether it may vary
//   program:    its digest; a count of modules, and their paths; a count of product functions, each
//               as the step from the previous one

#include "history/recording_store.h"

#include <unordered_set>
#include <utility>

#include "history/compression.h"
#include "support/bytes.h"

namespace paretest {
namespace {

void encode(ByteWriter& writer, const Footprint& footprint) {
  writer.number(footprint.blocks.size());
  FunctionId previous = 0;
  for (const BlockWord& blocks : footprint.blocks) {
    writer.number(blocks.function - std::exchange(previous, blocks.function));
    writer.number(blocks.word);
    writer.number(blocks.bits);
  }
  writer.number(footprint.inputs.size());
  for (const Input& input : footprint.inputs) {
    writer.number(std::to_underlying(input.kind));
    writer.text(input.path);
    writer.word(input.digest);
  }
  writer.text(footprint.unknown);
  writer.number(footprint.may_vary ? 1 : 0);
}

Footprint decode_footprint(ByteReader reader, std::size_t catalog_size) {
  Footprint footprint;
  footprint.blocks.resize(reader.count());
  std::uint64_t function = 0;
  for (BlockWord& blocks : footprint.blocks) {
    function += reader.number();
    if (function >= catalog_size) throw MalformedBytes("a recorded function is missing");
    blocks.function = static_cast<FunctionId>(function);
    blocks.word = static_cast<std::uint32_t>(reader.number());
    blocks.bits = reader.number();
  }
  footprint.inputs.resize(reader.count());
  for (Input& input : footprint.inputs) {
    input.kind = static_cast<InputKind>(reader.number());
    input.path = reader.text();
    input.digest = reader.word();
  }
  footprint.unknown = reader.text();
  // Those made under format 1 end here, and are not exact enough to be compared block by block.
  footprint.may_vary = reader.done() || reader.number() != 0;
  return footprint;
}

void encode(ByteWriter& writer, const ProgramVersion& program) {
  writer.word(program.digest);
  writer.number(program.modules.size());
  for (const std::string& module : program.modules) writer.text(module);
  writer.number(program.product_functions.size());
  std::uint32_t previous = 0;
  for (const std::uint32_t function : program.product_functions) {
    writer.number(function - std::exchange(previous, function));
  }
}

ProgramVersion decode_program(ByteReader reader) {
  ProgramVersion program;
  program.digest = reader.word();
  program.modules.resize(reader.count());
  for (std::string& module : program.modules) module = reader.text();
  program.product_functions.resize(reader.count());
  std::uint32_t previous = 0;
  for (std::uint32_t& function : program.product_functions) function = previous += reader.number();
  return program;
}

}  // namespace

FunctionCatalog read_catalog(History& history) {
  FunctionCatalog catalog;
  Query rows(history, "SELECT id, key, fingerprint, symbol, flow FROM function ORDER BY id");
  FunctionId id = 0;
  Digest key = 0;
  Digest fingerprint = 0;
  for (Blob symbol, flow; rows.next(id, key, fingerprint, symbol, flow);) {
    if (catalog.intern({key, fingerprint, std::string(symbol.bytes), std::string(flow.bytes)}) !=
        id) {
      throw MalformedBytes("a recorded function is missing");
    }
  }
  return catalog;
}

void write_catalog(History& history, const FunctionCatalog& catalog) {
  FunctionId id = 0;
  Query(history, "SELECT coalesce(max(id) + 1, 0) FROM function").next(id);
  Query insert(history, "INSERT INTO function VALUES (?, ?, ?, ?, ?)");
  for (; id < catalog.size(); ++id) {
    const FunctionVersion& function = catalog[id];
    insert.run(id, function.key, function.fingerprint, function.symbol, Blob{function.flow});
  }
}

RecordingStore::RecordingStore(History& history)
    : history_(history),
      find_(history, "SELECT id FROM object WHERE digest = ?"),
      insert_(history, "INSERT INTO object VALUES (NULL, ?, ?)"),
      select_(history, "SELECT packed FROM object WHERE id = ?") {}

template <typename Object>
RecordingStore::ObjectId RecordingStore::put(const Object& object) {
  ObjectId& id = stored_[&object];
  if (id != 0) return id;
  ByteWriter writer;
  encode(writer, object);
  const Digest digest = digest_of(writer.bytes());
  if (!find_.with(digest).next(id)) {
    insert_.run(digest, Blob{compress(writer.bytes())});
    id = history_.getLastInsertRowid();
  }
  return id;
}

std::string RecordingStore::get(ObjectId id) {
  Blob packed;
  if (!select_.with(id).next(packed)) throw MalformedBytes("a recording is missing");
  return decompress(packed.bytes);
}

std::string RecordingStore::store(const Recording& recording) {
  ByteWriter writer;
  writer.number(recording.program ? put(*recording.program) : 0);
  for (const Part& part : recording.parts) {
    writer.number(std::to_underlying(part.role));
    writer.number(put(*part.footprint));
  }
  return writer.bytes();
}

Recording RecordingStore::load(std::string_view ids, std::size_t catalog_size) {
  ByteReader reader(ids);
  Recording recording;
  if (const ObjectId id = reader.number(); id != 0) {
    auto& program = programs_[id];
    if (!program) program = std::make_shared<ProgramVersion>(decode_program(ByteReader(get(id))));
    recording.program = program;
  }
  while (!reader.done()) {
    const auto role = static_cast<Role>(reader.number());
    const ObjectId id = reader.number();
    auto& footprint = footprints_[id];
    if (!footprint) {
      footprint = std::make_shared<Footprint>(decode_footprint(ByteReader(get(id)), catalog_size));
      stored_[footprint.get()] = id;
    }
    recording.parts.push_back({role, footprint});
  }
  return recording;
}

void RecordingStore::drop_unused() {
  std::unordered_set<ObjectId> used;
  Query recordings(history_, "SELECT recording FROM test_state");
  for (Blob ids; recordings.next(ids);) {
    ByteReader reader(ids.bytes);
    used.insert(reader.number());
    while (!reader.done()) {
      reader.number();
      used.insert(reader.number());
    }
  }
  std::vector<ObjectId> unused;
  Query objects(history_, "SELECT id FROM object ORDER BY digest");
  for (ObjectId id = 0; objects.next(id);) {
    if (!used.contains(id)) unused.push_back(id);
  }
  Query drop(history_, "DELETE FROM object WHERE id = ?");
  for (const ObjectId id : unused) drop.run(id);
}

}  // namespace paretest
