#include "program/symbol_graph.h"

#include <algorithm>

namespace paretest {

using instrument::Definition;
using instrument::Kind;
using instrument::Table;

SymbolGraph::SymbolGraph(std::span<const Table* const> tables) {
  std::size_t definition_count = 0;
  std::size_t alias_count = 0;
  for (const Table* table : tables) {
    definition_count += table->definitions.size();
    alias_count += table->aliases.size();
  }
  indexes_ = DigestMap(definition_count + alias_count);
  nodes_.reserve(definition_count + alias_count);
  copies_.reserve(definition_count);

  for (std::uint32_t module = 0; module < tables.size(); ++module) {
    starts_.push_back(copies_.size());
    for (const Definition& definition : tables[module]->definitions) add_copy(definition, module);
  }
  bind_aliases(tables);
  for (Node& node : nodes_) add_edges(node);
  for (const Table* table : tables) add_array_entries(*table);
}

NodeIndex SymbolGraph::intern(Digest key) {
  const NodeIndex index = indexes_.emplace(key, nodes_.size());
  if (index == nodes_.size()) nodes_.push_back({.key = key});
  return index;
}

void SymbolGraph::add_copy(const Definition& definition, std::uint32_t module) {
  const NodeIndex index = intern(definition.key);
  Node& node = nodes_[index];
  Copy& copy = copies_.emplace_back(Copy{&definition, module, index, node.block_count});
  std::uint32_t* link = &node.first_copy;
  for (; *link != no_index; link = &copies_[*link].next) {
    const Copy& earlier = copies_[*link];
    if (earlier.definition->content == definition.content &&
        earlier.definition->block_count == definition.block_count) {
      copy.first_block = earlier.first_block;
      return;
    }
  }
  const bool is_first = node.first_copy == no_index;
  *link = copies_.size() - 1;
  node.content = is_first ? definition.content : combine(node.content, definition.content);
  node.binding = node.key;
  node.target = index;
  node.block_count += definition.block_count;
  // Where copies disagree, code outweighs data, and a variable outweighs a constant.
  if (definition.kind == Kind::function || node.kind == Kind::constant) node.kind = definition.kind;
}

void SymbolGraph::bind_aliases(std::span<const Table* const> tables) {
  DigestMap seen;
  std::vector<std::pair<NodeIndex, Digest>> aliases;
  for (const Table* table : tables) {
    for (const instrument::AliasRecord& alias : table->aliases) {
      if (seen.emplace(combine(alias.key, alias.target), aliases.size()) == aliases.size()) {
        aliases.emplace_back(intern(alias.key), alias.target);
      }
    }
  }
  // The pass has followed each alias to the end of its chain.
  for (const auto& [index, target_key] : aliases) {
    Node& node = nodes_[index];
    const NodeIndex target = find(target_key);
    node.binding = combine(node.binding, target_key);
    if (node.target == no_index && target != no_index && nodes_[target].first_copy != no_index) {
      node.target = target;
    }
  }
}

void SymbolGraph::add_edges(Node& node) {
  const auto add = [&](instrument::KeyList Definition::* list) {
    for (std::uint32_t copy = node.first_copy; copy != no_index; copy = copies_[copy].next) {
      const instrument::KeyList keys = copies_[copy].definition->*list;
      for (std::size_t at = 0; at < keys.size(); ++at) edges_.push_back(find(keys[at]));
    }
    return edges_.size();
  };
  node.edges_begin = edges_.size();
  node.callees_end = add(&Definition::callees);
  node.edges_end = add(&Definition::references);
}

void SymbolGraph::add_array_entries(const Table& table) {
  std::vector<instrument::ArrayRecord> entries = table.array_entries;
  std::ranges::stable_sort(
      entries, [](const auto& one, const auto& other) { return one.priority < other.priority; });
  for (const instrument::ArrayRecord& entry : entries) {
    const NodeIndex node = follow(find(entry.key));
    if (is_function(node)) (entry.is_finaliser ? finalisers_ : initialisers_).push_back(node);
  }
}

std::vector<NodeIndex> GraphWalk::call_tree(NodeIndex root) {
  std::vector<NodeIndex> tree;
  if (visit(root)) tree.push_back(root);
  for (std::size_t next = 0; next < tree.size(); ++next) {
    for (const NodeIndex edge : graph_.callees(tree[next])) {
      const NodeIndex callee = graph_.follow(edge);
      if (graph_.is_function(callee) && visit(callee)) tree.push_back(callee);
    }
  }
  return tree;
}

void GraphWalk::add_data(NodeIndex node, std::vector<NodeIndex>& data) {
  for (std::size_t next = data.size();; node = data[next++]) {
    for (const NodeIndex edge : graph_.edges(node)) {
      const NodeIndex target = graph_.follow(edge);
      if (graph_.is_data(target) && visit(target)) data.push_back(target);
    }
    if (next == data.size()) return;
  }
}

}  // namespace paretest
