#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "instrument/table.h"
#include "support/digest_map.h"

namespace paretest {

using NodeIndex = std::uint32_t;
constexpr std::uint32_t no_index = DigestMap::absent;

/// The tables of a program's modules, joined by key as the linkers join them by name.
class SymbolGraph {
 public:
  /// One definition in one module.
  struct Copy {
    const instrument::Definition* definition = nullptr;
    std::uint32_t module = 0;
    NodeIndex node = 0;
    std::uint32_t first_block = 0;  ///< Among its node's. Equal copies share their blocks.
    std::uint32_t next = no_index;  ///< The node's next copy that differs from all before it.
  };

  /// All that has one key: definitions, aliases, or both.
  struct Node {
    Digest key = 0;
    Digest content = 0;  ///< Of its distinct copies, in order.
    Digest binding = 0;  ///< Says what a use of the key leads to, but not what is there.
    std::uint32_t first_copy = no_index;
    NodeIndex target = no_index;  ///< Itself if it is defined, else where its aliases end, if any.
    std::uint32_t block_count = 0;
    std::uint32_t edges_begin = 0;
    std::uint32_t callees_end = 0;
    std::uint32_t edges_end = 0;
    instrument::Kind kind = instrument::Kind::constant;
  };

  /// The tables must outlast the graph.
  explicit SymbolGraph(std::span<const instrument::Table* const> tables);

  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::span<const Copy> copies() const { return copies_; }
  /// The index in copies() of a module's first definition.
  [[nodiscard]] std::size_t first_copy_of(std::size_t module) const { return starts_[module]; }
  /// The first definition of a node that has one.
  [[nodiscard]] const instrument::Definition& definition(NodeIndex node) const {
    return *copies_[nodes_[node].first_copy].definition;
  }

  /// The nodes that a node uses by key, with no_index for each key that the program lacks.
  [[nodiscard]] std::span<const NodeIndex> edges(NodeIndex node) const {
    return slice(nodes_[node].edges_begin, nodes_[node].edges_end);
  }
  [[nodiscard]] std::span<const NodeIndex> callees(NodeIndex node) const {
    return slice(nodes_[node].edges_begin, nodes_[node].callees_end);
  }
  [[nodiscard]] std::span<const NodeIndex> references(NodeIndex node) const {
    return slice(nodes_[node].callees_end, nodes_[node].edges_end);
  }

  /// The node of a key, or no_index.
  [[nodiscard]] NodeIndex find(Digest key) const { return indexes_.find(key); }
  /// The defined node that an edge leads to, or no_index.
  [[nodiscard]] NodeIndex follow(NodeIndex edge) const {
    return edge == no_index ? no_index : nodes_[edge].target;
  }
  /// These take no_index too.
  [[nodiscard]] bool is_function(NodeIndex node) const {
    return node != no_index && nodes_[node].kind == instrument::Kind::function;
  }
  [[nodiscard]] bool is_data(NodeIndex node) const {
    return node != no_index && !is_function(node) && nodes_[node].first_copy != no_index;
  }
  [[nodiscard]] bool is_writable(NodeIndex node) const {
    return is_data(node) && nodes_[node].kind != instrument::Kind::constant;
  }

  /// The instrumented functions of .init_array or .fini_array, module by module.
  [[nodiscard]] std::span<const NodeIndex> initialisers() const { return initialisers_; }
  [[nodiscard]] std::span<const NodeIndex> finalisers() const { return finalisers_; }

 private:
  [[nodiscard]] std::span<const NodeIndex> slice(std::uint32_t begin, std::uint32_t end) const {
    return std::span(edges_).subspan(begin, end - begin);
  }
  NodeIndex intern(Digest key);
  void add_copy(const instrument::Definition& definition, std::uint32_t module);
  void bind_aliases(std::span<const instrument::Table* const> tables);
  void add_edges(Node& node);
  void add_array_entries(const instrument::Table& table);

  std::vector<Node> nodes_;
  std::vector<Copy> copies_;
  std::vector<std::size_t> starts_;
  std::vector<NodeIndex> edges_;
  DigestMap indexes_;
  std::vector<NodeIndex> initialisers_;
  std::vector<NodeIndex> finalisers_;
};

/// Visits nodes of a graph, each once between two calls of restart().
class GraphWalk {
 public:
  explicit GraphWalk(const SymbolGraph& graph) : graph_(graph), stamps_(graph.nodes().size()) {}

  void restart() { ++stamp_; }

  /// `root` and the functions that it reaches by direct calls.
  [[nodiscard]] std::vector<NodeIndex> call_tree(NodeIndex root);
  /// Appends the data that `node` refers to, directly or through other data.
  void add_data(NodeIndex node, std::vector<NodeIndex>& data);

 private:
  bool visit(NodeIndex node) { return std::exchange(stamps_[node], stamp_) != stamp_; }

  const SymbolGraph& graph_;
  std::vector<std::uint32_t> stamps_;
  std::uint32_t stamp_ = 1;
};

}  // namespace paretest
