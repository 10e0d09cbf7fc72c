// Ten thousand tests can execute thirty million blocks between them, but few distinct sets of
// blocks in any one function. Each such set is a piece, whose lines are looked up once. Lines that
// lie in the same pieces are executed by the same tests, and so form a group.

#include "planning/requirements.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "recording/block_match.h"
#include "support/digest_map.h"
#include "support/sort_unique.h"
#include "support/sorted_union.h"

namespace paretest {
namespace {

using PieceIndex = std::uint32_t;
using LineKey = std::uint64_t;  // The file above the line number.

constexpr std::uint32_t out_of_scope = ~0U;

/// The weight of the longest weighted path that holds `file`.
Weight weight_of(const std::string& file, const Build& build) {
  const fs::path relative = build.local(file).lexically_relative(build.source_root);
  const PathWeight* best = nullptr;
  for (const PathWeight& weighted : build.weights) {
    const fs::path within = relative.lexically_relative(weighted.path);
    if (within.empty() || *within.begin() == "..") continue;
    if (best == nullptr || weighted.path.size() >= best->path.size()) best = &weighted;
  }
  return best != nullptr ? best->weight : 1;
}

class Pieces {
 public:
  Pieces(const FunctionCatalog& catalog, const Build& build, Scope scope,
         std::vector<std::string>& files)
      : catalog_(catalog),
        build_(build),
        scope_(scope),
        files_(files),
        functions_(catalog.size()) {}

  /// Appends the pieces of `footprint` that lie in product code to `found`.
  void find(const Footprint& footprint, const Program& program, std::vector<PieceIndex>& found) {
    for (const BlockWord& blocks : footprint.blocks) {
      std::optional<KnownFunction>& function = functions_[blocks.function];
      if (!function) function = look_up(blocks.function, program);
      if (function->block_lines.empty()) continue;
      const Digest key = combine(blocks.bits, std::uint64_t{blocks.function} << 32 | blocks.word);
      const PieceIndex piece = indexes_.emplace(key, lines_.size());
      if (piece == lines_.size()) lines_.push_back(lines_of(*function, blocks));
      found.push_back(piece);
    }
  }

  [[nodiscard]] const std::vector<std::vector<LineKey>>& lines() const { return lines_; }

 private:
  struct KnownFunction {
    std::vector<std::vector<LineKey>> block_lines;  // Empty if none is product code.
  };

  KnownFunction look_up(FunctionId id, const Program& program) {
    const std::optional<FunctionIndex> index = program.find_key(catalog_[id].key);
    KnownFunction function;
    if (!index) return function;
    const std::uint32_t block_count = program.functions()[*index].block_count;
    std::vector<std::optional<std::uint32_t>> places;
    if (program.functions()[*index].fingerprint != catalog_[id].fingerprint) {
      places = BlockMatch(catalog_[id], program).places();
    }
    if (places.empty()) places.resize(block_count);
    std::vector<std::optional<std::uint32_t>>& numbers = file_numbers_[&program];
    for (std::uint32_t block = 0; block < places.size(); ++block) {
      // For a block that an edit has altered, the one now in its position is the best guess.
      const std::uint32_t place = places[block].value_or(block);
      if (place >= block_count) continue;
      for (const SourceLine& line : program.lines(*index, place)) {
        if (line.file >= numbers.size()) numbers.resize(line.file + 1);
        std::optional<std::uint32_t>& file = numbers[line.file];
        if (!file) file = number_of(program.files()[line.file]);
        if (*file == out_of_scope || line.line == 0) continue;
        function.block_lines.resize(places.size());
        function.block_lines[block].push_back(LineKey{*file} << 32 | line.line);
      }
    }
    return function;
  }

  [[nodiscard]] bool in_scope(const std::string& file) const {
    if (scope_ == Scope::all_sources) return !file.starts_with('/');
    return build_.is_product_source(file) && weight_of(file, build_) > 0;
  }

  std::uint32_t number_of(const std::string& file) {
    const auto [entry, added] = numbers_.try_emplace(file, out_of_scope);
    if (added && in_scope(file)) {
      entry->second = files_.size();
      files_.push_back(file);
    }
    return entry->second;
  }

  static std::vector<LineKey> lines_of(const KnownFunction& function, const BlockWord& blocks) {
    std::vector<LineKey> lines;
    for (std::uint64_t bits = blocks.bits; bits != 0; bits &= bits - 1) {
      const std::size_t block = std::size_t{64} * blocks.word + std::countr_zero(bits);
      if (block >= function.block_lines.size()) break;
      const std::vector<LineKey>& more = function.block_lines[block];
      lines.append_range(more);
    }
    sort_unique(lines);
    return lines;
  }

  const FunctionCatalog& catalog_;
  const Build& build_;
  Scope scope_;
  std::vector<std::string>& files_;
  std::vector<std::optional<KnownFunction>> functions_;
  std::unordered_map<const Program*, std::vector<std::optional<std::uint32_t>>> file_numbers_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  DigestMap indexes_;
  std::vector<std::vector<LineKey>> lines_;
};

/// Fills `groups`, and returns the groups of each piece.
std::vector<std::vector<std::uint32_t>> group_lines(const std::vector<std::vector<LineKey>>& pieces,
                                                    std::vector<std::vector<SourceLine>>& groups) {
  struct Line {
    Digest pieces = 0;
    std::uint32_t group = 0;
    bool leads = false;  // It is the first line of its group, and stands for it.
  };
  std::unordered_map<LineKey, Line> lines;
  std::vector<LineKey> keys;
  for (PieceIndex piece = 0; piece < pieces.size(); ++piece) {
    const Digest mark = combine(0, piece);
    for (const LineKey key : pieces[piece]) {
      const auto [entry, added] = lines.try_emplace(key);
      entry->second.pieces += mark;
      if (added) keys.push_back(key);
    }
  }
  std::ranges::sort(keys);
  std::unordered_map<Digest, std::uint32_t> group_of;
  for (const LineKey key : keys) {
    Line& line = lines[key];
    const auto [entry, added] = group_of.try_emplace(line.pieces, groups.size());
    if (added) groups.emplace_back();
    line.group = entry->second;
    line.leads = added;
    groups[line.group].push_back(
        {static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key)});
  }
  std::vector<std::vector<std::uint32_t>> piece_groups(pieces.size());
  for (PieceIndex piece = 0; piece < pieces.size(); ++piece) {
    for (const LineKey key : pieces[piece]) {
      if (const Line& line = lines[key]; line.leads) piece_groups[piece].push_back(line.group);
    }
  }
  return piece_groups;
}

}  // namespace

std::string Requirements::label(const SourceLine& line) const {
  return fmt::format("{}:{}", shown_path(files[line.file]), line.line);
}

Requirements find_requirements(const Suite& suite, Workspace& workspace, Scope scope) {
  Requirements requirements;
  Pieces pieces(suite.state->catalog, workspace.build(), scope, requirements.files);
  for (const Test& test : suite.tests) {
    std::vector<PieceIndex>& found = requirements.covers.emplace_back();
    if (test.state == nullptr || !test.state->recording.program) continue;
    const Program* program = workspace.program(test.state->recording.program->modules);
    for (const Part& part : test.state->recording.parts) {
      if (program != nullptr && is_coverage(part.role))
        pieces.find(*part.footprint, *program, found);
    }
  }

  const auto piece_groups = group_lines(pieces.lines(), requirements.groups);
  SortedUnion covered(requirements.groups.size());
  for (auto& covers : requirements.covers) covers = covered.of(piece_groups, covers);
  for (const std::string& file : requirements.files) {
    requirements.file_weights.push_back(weight_of(file, workspace.build()));
  }
  return requirements;
}

}  // namespace paretest
