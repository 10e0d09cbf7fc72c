#include "program/program.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include "instrument/initialiser.h"
#include "program/call_weights.h"
#include "program/fingerprints.h"
#include "program/module_file.h"
#include "program/source_lines.h"
#include "program/symbol_graph.h"
#include "support/sort_unique.h"

namespace paretest {
namespace {

using instrument::BlockRecord;
using instrument::Definition;
using ModuleFiles = std::vector<std::shared_ptr<const ModuleFile>>;

SymbolGraph join(const ModuleFiles& files) {
  std::vector<const instrument::Table*> tables;
  tables.reserve(files.size());
  for (const auto& file : files) tables.push_back(&file->table());
  return SymbolGraph(tables);
}

}  // namespace

struct Program::State {
  explicit State(ModuleFiles read_files) : files(std::move(read_files)), graph(join(files)) {}

  void list_nodes();
  [[nodiscard]] std::optional<FunctionIndex> function_at(NodeIndex node) const;
  [[nodiscard]] std::vector<FunctionIndex> functions_at(std::span<const NodeIndex> edges) const;
  [[nodiscard]] std::vector<std::string_view> externals(
      FunctionIndex function, instrument::KeyList Definition::* list) const;
  std::uint32_t weight_of(Digest callee, const ModuleFile& file);
  void decode_blocks(std::size_t copy_index);

  /// The distinct definitions of a node.
  [[nodiscard]] std::vector<SymbolGraph::Copy> copies_of(NodeIndex node) const {
    std::vector<SymbolGraph::Copy> copies;
    for (std::uint32_t at = graph.nodes()[node].first_copy; at != no_index;
         at = copies.back().next) {
      copies.push_back(graph.copies()[at]);
    }
    return copies;
  }

  ModuleFiles files;
  SymbolGraph graph;
  std::vector<Digest> digests;  ///< Of each node.
  std::vector<Module> modules;
  std::vector<Function> functions;
  std::vector<Global> globals;
  std::vector<NodeIndex> function_nodes;
  std::vector<NodeIndex> global_nodes;
  std::vector<std::uint32_t> positions;  ///< Of each node, in `functions` or `globals`.
  std::vector<FunctionIndex> initialisers;
  std::vector<FunctionIndex> finalisers;
  Digest digest = 0;

  // Worked out on first use.
  std::optional<DigestMap> fingerprint_indexes;
  std::vector<std::uint32_t> block_starts;  ///< Of each copy, in `blocks`.
  std::vector<Block> blocks;
  DigestMap weights;
  std::optional<SourceLines> source_lines;
  std::vector<std::unique_ptr<FunctionLines>> lines;
  std::optional<GraphWalk> walk;
  std::unordered_map<FunctionIndex, std::vector<GlobalIndex>> globals_of;
};

void Program::State::list_nodes() {
  digests = find_fingerprints(graph);
  positions.assign(digests.size(), no_index);
  functions.reserve(digests.size());
  for (NodeIndex index = 0; index < digests.size(); ++index) {
    const SymbolGraph::Node& node = graph.nodes()[index];
    digest += digests[index] ^ node.binding;
    if (graph.is_function(index)) {
      positions[index] = functions.size();
      function_nodes.push_back(index);
      const SymbolGraph::Copy& first = graph.copies()[node.first_copy];
      functions.push_back(
          {node.key, digests[index], first.definition->symbol, node.block_count, first.module});
    } else if (graph.is_writable(index)) {
      positions[index] = globals.size();
      global_nodes.push_back(index);
      const std::string_view symbol = graph.definition(index).symbol;
      globals.push_back({node.key, symbol, symbol.starts_with("_ZGV") || symbol == "__tls_guard",
                         node.kind == instrument::Kind::thread_variable,
                         instrument::is_bookkeeping(symbol)});
    }
  }
}

std::optional<FunctionIndex> Program::State::function_at(NodeIndex node) const {
  if (!graph.is_function(node)) return std::nullopt;
  return positions[node];
}

std::vector<FunctionIndex> Program::State::functions_at(std::span<const NodeIndex> edges) const {
  std::vector<FunctionIndex> found;
  for (const NodeIndex edge : edges) {
    if (const auto function = function_at(graph.follow(edge))) found.push_back(*function);
  }
  return found;
}

std::vector<std::string_view> Program::State::externals(
    FunctionIndex function, instrument::KeyList Definition::* list) const {
  std::vector<std::string_view> names;
  for (const SymbolGraph::Copy& copy : copies_of(function_nodes[function])) {
    const instrument::KeyList keys = copy.definition->*list;
    for (std::size_t at = 0; at < keys.size(); ++at) {
      if (graph.follow(graph.find(keys[at])) != no_index) continue;
      names.push_back(files[copy.module]->external_name(keys[at]));
    }
  }
  sort_unique(names);
  return names;
}

std::uint32_t Program::State::weight_of(Digest callee, const ModuleFile& file) {
  if (graph.follow(graph.find(callee)) != no_index) return 0;
  const std::uint32_t known = weights.find(callee);
  if (known != DigestMap::absent) return known;
  return weights.emplace(callee, call_weight(file.external_name(callee)));
}

void Program::State::decode_blocks(std::size_t copy_index) {
  const SymbolGraph::Copy& copy = graph.copies()[copy_index];
  const std::vector<BlockRecord> records = instrument::read_blocks(*copy.definition);
  block_starts[copy_index] = blocks.size();
  std::uint32_t index = copy.first_block;
  for (const BlockRecord& record : records) {
    Block& block = blocks.emplace_back(Block{positions[copy.node], index++, record.instructions});
    block.calls_indirectly = record.exit == BlockRecord::indirect_call;
    if (record.exit < BlockRecord::first_callee) continue;
    block.call_weight = weight_of(copy.definition->callees[record.exit - BlockRecord::first_callee],
                                  *files[copy.module]);
  }
}

Program::Program(std::span<const fs::path> modules, ModuleCache& cache) {
  ModuleFiles files;
  for (const fs::path& path : modules) files.push_back(cache.read(path));
  state_ = std::make_unique<State>(std::move(files));
  State& state = *state_;
  state.list_nodes();
  state.initialisers = state.functions_at(state.graph.initialisers());
  state.finalisers = state.functions_at(state.graph.finalisers());

  for (const auto* roots : {&state.initialisers, &state.finalisers}) {
    state.digest = combine(state.digest, roots->size());
    for (const FunctionIndex root : *roots) {
      state.digest = combine(state.digest, state.functions[root].key);
    }
  }
  for (const auto& file : state.files) {
    const Module& module = state.modules.emplace_back(file->summary());
    state.digest =
        combine(state.digest, (module.has_counters ? 1 : 0) + (module.has_tables ? 2 : 0));
    for (const std::string& library : module.needed)
      state.digest = digest_of(library, state.digest);
    for (const UnknownUnit& unit : module.unknown_units) {
      state.digest = combine(state.digest, unit.digest);
    }
  }
}

Program::Program(Program&& other) noexcept = default;
Program& Program::operator=(Program&& other) noexcept = default;
Program::~Program() = default;

std::span<const Module> Program::modules() const {
  return state_->modules;
}

std::span<const Function> Program::functions() const {
  return state_->functions;
}

std::optional<FunctionIndex> Program::find_fingerprint(Digest fingerprint) const {
  std::optional<DigestMap>& indexes = state_->fingerprint_indexes;
  if (!indexes) {
    indexes.emplace(functions().size());
    FunctionIndex next = 0;
    for (const Function& function : functions()) indexes->emplace(function.fingerprint, next++);
  }
  const FunctionIndex index = indexes->find(fingerprint);
  return index == DigestMap::absent ? std::nullopt : std::optional(index);
}

std::optional<FunctionIndex> Program::find_key(Digest key) const {
  return state_->function_at(state_->graph.find(key));
}

std::optional<FunctionIndex> Program::find_symbol(std::string_view symbol) const {
  const SymbolGraph& graph = state_->graph;
  return state_->function_at(graph.follow(graph.find(instrument::global_key(symbol))));
}

std::optional<Block> Program::block_at(std::size_t module, std::size_t counter) const {
  State& state = *state_;
  if (module >= state.files.size()) return std::nullopt;
  const ModuleFile& file = *state.files[module];
  const std::uint32_t owner = file.owner_of(counter);
  if (owner == no_index) return std::nullopt;
  const std::size_t copy = state.graph.first_copy_of(module) + owner;
  if (state.block_starts.empty()) state.block_starts.assign(state.graph.copies().size(), no_index);
  if (state.block_starts[copy] == no_index) state.decode_blocks(copy);
  const std::size_t index = counter - file.first_counter(file.table().definitions[owner]);
  return state.blocks[state.block_starts[copy] + index];
}

void Program::forget_counters() {
  state_->block_starts = std::vector<std::uint32_t>();
  state_->blocks = std::vector<Block>();
  state_->files.front()->forget_counters();
}

std::string Program::flow(FunctionIndex function) const {
  return linked_flow(state_->graph, state_->digests, state_->function_nodes[function]);
}

std::span<const std::string> Program::files() const {
  if (!state_->source_lines) state_->source_lines.emplace(state_->files);
  return state_->source_lines->files();
}

std::span<const SourceLine> Program::lines(FunctionIndex function, std::uint32_t block) const {
  State& state = *state_;
  if (!state.source_lines) state.source_lines.emplace(state.files);
  state.lines.resize(state.functions.size());
  if (!state.lines[function]) {
    FunctionLines lines;
    for (const SymbolGraph::Copy& copy : state.copies_of(state.function_nodes[function])) {
      state.source_lines->decode(copy.module, *copy.definition, lines);
    }
    state.lines[function] = std::make_unique<FunctionLines>(std::move(lines));
  }
  return state.lines[function]->of_block(block);
}

std::optional<SourceLine> Program::first_line(FunctionIndex function) const {
  State& state = *state_;
  if (!state.source_lines) state.source_lines.emplace(state.files);
  return state.source_lines->first_line(functions()[function].module,
                                        state.graph.definition(state.function_nodes[function]));
}

std::string_view Program::unit(FunctionIndex function) const {
  const ModuleFile& file = *state_->files[functions()[function].module];
  const Definition& definition = state_->graph.definition(state_->function_nodes[function]);
  return file.table().units[file.unit_of(definition)].source;
}

std::vector<FunctionIndex> Program::callees(FunctionIndex function) const {
  auto found = state_->functions_at(state_->graph.callees(state_->function_nodes[function]));
  sort_unique(found);
  return found;
}

std::vector<std::string_view> Program::external_callees(FunctionIndex function) const {
  return state_->externals(function, &Definition::callees);
}

std::vector<std::string_view> Program::external_references(FunctionIndex function) const {
  return state_->externals(function, &Definition::references);
}

std::vector<FunctionIndex> Program::addressed_functions(FunctionIndex function) const {
  auto found = state_->functions_at(state_->graph.references(state_->function_nodes[function]));
  sort_unique(found);
  return found;
}

std::vector<std::uint32_t> Program::indirect_calls(FunctionIndex function) const {
  std::vector<std::uint32_t> blocks;
  std::uint32_t index = 0;
  for (const SymbolGraph::Copy& copy : state_->copies_of(state_->function_nodes[function])) {
    for (const BlockRecord& block : instrument::read_blocks(*copy.definition)) {
      if (block.exit == BlockRecord::indirect_call) blocks.push_back(index);
      ++index;
    }
  }
  return blocks;
}

bool Program::calls_indirectly(FunctionIndex function) const {
  return !indirect_calls(function).empty();
}

std::span<const Global> Program::globals() const {
  return state_->globals;
}

std::span<const GlobalIndex> Program::globals_of(FunctionIndex function) const {
  State& state = *state_;
  const NodeIndex node = state.function_nodes[function];
  if (state.graph.edges(node).empty()) return {};
  const auto [entry, is_new] = state.globals_of.try_emplace(function);
  if (is_new) {
    if (!state.walk) state.walk.emplace(state.graph);
    state.walk->restart();
    std::vector<NodeIndex> data;
    state.walk->add_data(node, data);
    for (const NodeIndex datum : data) {
      if (state.graph.is_writable(datum)) entry->second.push_back(state.positions[datum]);
    }
    std::ranges::sort(entry->second);
  }
  return entry->second;
}

bool Program::has_type(GlobalIndex global, TypeKind kind) const {
  const std::vector<SymbolGraph::Copy> copies = state_->copies_of(state_->global_nodes[global]);
  return std::ranges::all_of(copies, [&](const SymbolGraph::Copy& copy) {
    return state_->files[copy.module]->has_type(*copy.definition, kind);
  });
}

std::span<const FunctionIndex> Program::initialisers() const {
  return state_->initialisers;
}

std::span<const FunctionIndex> Program::finalisers() const {
  return state_->finalisers;
}

Digest Program::digest() const {
  return state_->digest;
}

std::string demangle(std::string_view symbol) {
  std::string name(symbol);
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : name;
}

}  // namespace paretest
