// Digests a routine or datum together with the anonymous data that it reaches.
//
// Names such as .LC7 and .L12 shift with every edit above them, so they must not count. Each walk
// numbers the anonymous data in the order that it meets them, and digests their shapes and those
// numbers. That also settles cycles: a jump table refers to itself, and to its function.

#include "instrument/content.h"

#include <algorithm>
#include <utility>

#include "instrument/keys.h"
#include "instrument/line_arguments.h"
#include "support/digest_map.h"

namespace paretest::instrument {
namespace {

/// The keys of a list, each once, in the order of first use.
void drop_repeats(std::vector<Digest>& keys) {
  DigestMap seen(keys.size());
  std::uint32_t kept = 0;
  for (const Digest key : keys) {
    if (seen.emplace(key, kept) == kept) keys[kept++] = key;
  }
  keys.resize(kept);
}

Digest shape_of(const Routine& routine, std::span<const std::uint32_t> line_arguments) {
  const std::string_view shape = routine.body.shape;
  Digest digest = 0;
  std::size_t done = 0;
  for (const std::uint32_t at : line_arguments) {
    const Instruction& load = routine.instructions[at];
    digest = digest_of(shape.substr(done, load.shape_begin - done), digest);
    done = load.shape_end;
  }
  return digest_of(shape.substr(done), digest);
}

}  // namespace

struct ContentFinder::Walk {
  SymbolId root = 0;
  std::vector<std::uint64_t> words;  ///< What the digest is taken of.
  std::vector<std::uint32_t> data;   ///< The anonymous data met so far.
  Content content;
};

ContentFinder::ContentFinder(const Assembly& assembly, std::vector<Digest> keys)
    : assembly_(assembly), keys_(std::move(keys)), visit_numbers_(assembly.data.size()) {
  data_shapes_.reserve(assembly.data.size());
  for (const Datum& datum : assembly.data) {
    // The name of a type only repeats its symbol, with the numbers that keys leave out.
    const bool is_type_name = assembly.symbols[datum.symbol].name.starts_with("_ZTS");
    data_shapes_.push_back(is_type_name ? 0 : digest_of(datum.body.shape));
  }
}

Digest ContentFinder::key_of(SymbolId symbol) const {
  // The linker may bind a global alias to another file's definition, so it keeps its own key.
  if (keys_[symbol] != anonymous) return keys_[symbol];
  const SymbolId resolved = assembly_.resolve(symbol);
  const Symbol& target = assembly_.symbols[resolved];
  if (target.place == Place::code) return keys_[assembly_.routines[target.owner].symbol];
  if (target.place == Place::data) return keys_[assembly_.data[target.owner].symbol];
  return keys_[resolved];
}

ContentFinder::Walk ContentFinder::start_walk(SymbolId root, Digest shape) {
  const Symbol& symbol = assembly_.symbols[root];
  return {.root = root, .words = {shape, symbol.is_weak ? 1U : 0U, symbol.is_hidden ? 1U : 0U}};
}

void ContentFinder::follow(const Body& body, Walk& walk) {
  for (const Use& use : body.uses) {
    const Symbol& target = assembly_.symbols[assembly_.resolve(use.symbol)];
    const Digest key = key_of(use.symbol);
    const bool has_own_key = keys_[use.symbol] != anonymous;
    walk.words.push_back(has_own_key ? 0 : std::uint64_t{target.rank} << 32 | target.position);
    if (key == anonymous && target.place == Place::data) {
      std::uint32_t& number = visit_numbers_[target.owner];
      if (number == 0) {
        walk.data.push_back(target.owner);
        number = walk.data.size();
      }
      walk.words.push_back(1 + number);
      continue;
    }
    const bool is_own_label = key == keys_[walk.root] && !has_own_key;
    walk.words.push_back(is_own_label ? 1 : key);
    if (key != anonymous && !is_own_label) {
      (use.is_transfer ? walk.content.callees : walk.content.references).push_back(key);
    }
  }
}

Content ContentFinder::finish(Walk& walk) {
  for (std::size_t next = 0; next < walk.data.size(); ++next) {
    const std::uint32_t datum = walk.data[next];
    walk.words.push_back(data_shapes_[datum]);
    follow(assembly_.data[datum].body, walk);
  }
  for (const std::uint32_t datum : walk.data) visit_numbers_[datum] = 0;
  walk.content.digest = digest_of(KeyList(walk.words).bytes());
  drop_repeats(walk.content.callees);
  drop_repeats(walk.content.references);
  return std::move(walk.content);
}

Content ContentFinder::of_routine(std::size_t routine, std::span<const MachineBlock> blocks) {
  const Routine& code = assembly_.routines[routine];
  Walk walk = start_walk(code.symbol, shape_of(code, find_line_arguments(assembly_, routine)));
  for (const MachineBlock& block : blocks) walk.words.push_back(block.end);
  follow(code.body, walk);
  return finish(walk);
}

Content ContentFinder::of_datum(std::size_t datum) {
  const Datum& data = assembly_.data[datum];
  Walk walk = start_walk(data.symbol, data_shapes_[datum]);
  walk.words.push_back(std::to_underlying(data.kind));
  follow(data.body, walk);
  return finish(walk);
}

Content ContentFinder::of_body(SymbolId symbol, const Body& body) {
  Walk walk = start_walk(symbol, digest_of(body.shape));
  follow(body, walk);
  return finish(walk);
}

}  // namespace paretest::instrument
