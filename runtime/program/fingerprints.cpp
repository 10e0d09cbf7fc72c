// Turns the contents that the pass digested file by file into fingerprints of the linked program.
//
//   static const int prices[] = {3, 5};       data:      its content, and the data that it reaches
//   int price(int i) { return prices[i]; }    function:  its content, and the digest of `prices`
//   int total() { return price(0); }          function:  its content, and that `price` is defined
//
// A function counts in its callers by name only: a test that ran it has its own record of that.
// Data gets no such record, so it is followed to the end. It forms cycles (a list's head points to
// itself), and each strongly connected component is digested as a set.
//
// The value of `int limit = compute();` is in no data. So a first round fingerprints the
// initialisers, and a second round counts them in each global that they refer to. Initialisers that
// share a global may pass values to each other, so they count together, in the order that they run.

#include "program/fingerprints.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <set>

#include "instrument/initialiser.h"
#include "program/program.h"
#include "support/prefixes.h"

namespace paretest {
namespace {

/// A sanitizer's initialiser lists every global of its file, and sets none.
bool is_sanitizer_initialiser(std::string_view symbol) {
  return starts_with_any(symbol, {"_sub_I_00099_", "asan.module_ctor"});
}

/// Cuts the initialisers into the smallest steps that can be told apart, in the order that they
/// run. Unoptimised, a file's initialiser only calls others: one for each variable (clang), or one
/// for all, for which the table also holds a version without the registration of tests (g++).
std::vector<NodeIndex> initialisation_steps(const SymbolGraph& graph) {
  const auto is_generated = [&](NodeIndex node) {
    return graph.is_function(node) && is_generated_initialiser(graph.definition(node).symbol);
  };
  const auto is_bookkeeping = [&](NodeIndex node) {
    return graph.is_data(node) && instrument::is_bookkeeping(graph.definition(node).symbol);
  };
  std::vector<NodeIndex> steps;
  std::set<NodeIndex> seen;  // A module is initialised by the first file that imports it.
  const auto add = [&](this const auto& add_callee, NodeIndex node) -> void {
    if (!seen.insert(node).second) return;
    if (is_generated(node) && std::ranges::all_of(graph.references(node), is_bookkeeping) &&
        std::ranges::all_of(graph.callees(node), is_generated)) {
      for (const NodeIndex callee : graph.callees(node)) add_callee(callee);
      return;
    }
    const NodeIndex rest =
        graph.find(instrument::key_without_registrations(graph.nodes()[node].key));
    steps.push_back(graph.is_data(rest) ? rest : node);
  };
  for (const NodeIndex root : graph.initialisers()) {
    if (!is_sanitizer_initialiser(graph.definition(root).symbol)) add(root);
  }
  return steps;
}

/// The strongly connected components of the data, each after all those that it refers to.
struct DataOrder {
  std::vector<NodeIndex> nodes;
  std::vector<std::size_t> component_ends;
};

/// Tarjan's algorithm, with its own stack, as chains of data can be long.
class DataSorter {
 public:
  explicit DataSorter(const SymbolGraph& graph) : graph_(graph), lowest_(graph.nodes().size()) {}

  DataOrder sort() && {
    for (NodeIndex node = 0; node < lowest_.size(); ++node) {
      if (graph_.is_data(node) && lowest_[node] == unseen) open(node);
      while (!path_.empty()) step();
    }
    return std::move(order_);
  }

 private:
  static constexpr std::uint32_t unseen = 0;
  static constexpr std::uint32_t placed = UINT32_MAX;

  struct Visit {
    NodeIndex node;
    std::uint32_t number;
    std::size_t next_edge;
  };

  void open(NodeIndex node) {
    pending_.push_back(node);
    lowest_[node] = pending_.size();
    path_.push_back({node, lowest_[node], 0});
  }

  void step() {
    Visit& visit = path_.back();
    const std::span<const NodeIndex> edges = graph_.edges(visit.node);
    for (; visit.next_edge < edges.size(); ++visit.next_edge) {
      const NodeIndex target = graph_.follow(edges[visit.next_edge]);
      if (!graph_.is_data(target)) continue;
      if (lowest_[target] == unseen) return open(target);
      lowest_[visit.node] = std::min(lowest_[visit.node], lowest_[target]);
    }
    if (lowest_[visit.node] == visit.number) {
      for (; pending_.size() >= visit.number; pending_.pop_back()) {
        lowest_[pending_.back()] = placed;
        order_.nodes.push_back(pending_.back());
      }
      order_.component_ends.push_back(order_.nodes.size());
    }
    path_.pop_back();
  }

  const SymbolGraph& graph_;
  std::vector<std::uint32_t> lowest_;
  std::vector<NodeIndex> pending_;
  std::vector<Visit> path_;
  DataOrder order_;
};

/// A program's own allocator also serves the libraries, so it can alter any function that calls
/// one.
Digest allocator_digest(const SymbolGraph& graph) {
  Digest digest = 0;
  for (const std::string_view name :
       {"malloc", "calloc", "realloc", "free", "aligned_alloc", "posix_memalign", "memalign",
        "_Znwm", "_Znam", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm", "_ZnwmSt11align_val_t"}) {
    if (graph.find(instrument::global_key(name)) != no_index) digest = digest_of(name, digest);
  }
  return digest;
}

/// Whether a function loads a module, or looks a symbol up by its name.
bool uses_dynamic_loader(const instrument::Definition& function) {
  static const std::array<Digest, 3> loaders = {instrument::global_key("dlopen"),
                                                instrument::global_key("dlsym"),
                                                instrument::global_key("dlvsym")};
  for (const instrument::KeyList& keys : {function.callees, function.references}) {
    for (std::size_t at = 0; at < keys.size(); ++at) {
      if (std::ranges::count(loaders, keys[at]) > 0) return true;
    }
  }
  return false;
}

/// Appends what a use of `edge` leads to.
void add_link(const SymbolGraph& graph, std::span<const Digest> digests, NodeIndex edge,
              std::vector<Digest>& words) {
  const NodeIndex target = graph.follow(edge);
  words.push_back(target == no_index ? 0 : graph.nodes()[edge].binding);
  if (graph.is_data(target)) words.push_back(digests[target]);
}

class Fingerprinter {
 public:
  explicit Fingerprinter(const SymbolGraph& graph)
      : graph_(graph),
        order_(DataSorter(graph).sort()),
        allocator_(allocator_digest(graph)),
        digests_(graph.nodes().size()),
        extras_(graph.nodes().size()) {}

  std::vector<Digest> run() && {
    digest_data();
    count_initialisers();
    digest_data();
    for (NodeIndex node = 0; node < digests_.size(); ++node) {
      if (!graph_.is_function(node)) continue;
      const Digest loaded = uses_dynamic_loader(graph_.definition(node)) ? shared_modules() : 0;
      digests_[node] = digest_node(node, allocator_ + loaded);
    }
    return std::move(digests_);
  }

 private:
  /// All but the executable. dlsym() reaches data that no instruction names, and dlopen() can fail
  /// over a function that never runs.
  Digest shared_modules() {
    if (!shared_modules_) {
      Digest sum = 0;
      for (const SymbolGraph::Copy& copy : graph_.copies()) {
        if (copy.module != 0) sum += digest_node(copy.node, extras_[copy.node]);
      }
      shared_modules_ = sum;
    }
    return *shared_modules_;
  }

  /// Data that has no digest yet, being in the node's own component, counts by its key alone.
  Digest digest_node(NodeIndex index, Digest extra, bool counts_key = true) {
    const SymbolGraph::Node& node = graph_.nodes()[index];
    words_.assign({counts_key ? node.key : 0, node.content, extra});
    for (const NodeIndex edge : graph_.edges(index)) add_link(graph_, digests_, edge, words_);
    return digest_of(instrument::KeyList(words_).bytes());
  }

  void digest_data() {
    std::ranges::fill(digests_, 0);
    std::size_t begin = 0;
    for (const std::size_t end : order_.component_ends) {
      const auto component = std::span(order_.nodes).subspan(begin, end - begin);
      Digest sum = 0;
      for (const NodeIndex node : component) sum += digest_node(node, extras_[node]);
      for (const NodeIndex node : component) digests_[node] = sum;
      begin = end;
    }
  }

  void count_initialisers() {
    const std::vector<NodeIndex> roots = initialisation_steps(graph_);
    std::vector<std::uint32_t> leaders(roots.size());
    std::ranges::iota(leaders, 0);
    const auto leader_of = [&](std::uint32_t root) {
      while (leaders[root] != root) root = leaders[root] = leaders[leaders[root]];
      return root;
    };

    std::vector<Digest> trees(roots.size());
    std::vector<std::uint32_t> first_roots(digests_.size(), no_index);
    GraphWalk walk(graph_);
    for (std::uint32_t root = 0; root < roots.size(); ++root) {
      walk.restart();
      std::vector<NodeIndex> data;
      for (const NodeIndex function : walk.call_tree(roots[root])) {
        // A step's key holds its place in its file, which any declaration above it shifts.
        trees[root] += digest_node(function, 0, function != roots[root]);
        walk.add_data(function, data);
      }
      for (const NodeIndex node : data) {
        if (!graph_.is_writable(node) || instrument::is_bookkeeping(graph_.definition(node).symbol))
          continue;
        if (first_roots[node] == no_index) first_roots[node] = root;
        const std::uint32_t other = leader_of(first_roots[node]);
        leaders[leader_of(root)] = other;
      }
    }

    std::vector<Digest> components(roots.size());
    for (std::uint32_t root = 0; root < roots.size(); ++root) {
      Digest& component = components[leader_of(root)];
      component = combine(component, trees[root]);
    }
    for (NodeIndex node = 0; node < extras_.size(); ++node) {
      if (first_roots[node] != no_index) extras_[node] = components[leader_of(first_roots[node])];
    }
  }

  const SymbolGraph& graph_;
  DataOrder order_;
  Digest allocator_;
  std::optional<Digest> shared_modules_;
  std::vector<Digest> digests_;
  std::vector<Digest> extras_;  ///< Of globals: the initialisers that refer to them.
  std::vector<Digest> words_;
};

}  // namespace

std::vector<Digest> find_fingerprints(const SymbolGraph& graph) {
  return Fingerprinter(graph).run();
}

std::string linked_flow(const SymbolGraph& graph, std::span<const Digest> digests,
                        NodeIndex function) {
  const SymbolGraph::Copy& copy = graph.copies()[graph.nodes()[function].first_copy];
  const instrument::Definition& definition = *copy.definition;
  if (definition.flow.empty() || copy.next != no_index || uses_dynamic_loader(definition))
    return {};
  const Digest allocator = allocator_digest(graph);
  ByteWriter out;
  std::vector<Digest> words;
  for (instrument::FlowRecord& block : instrument::read_flow(definition.flow)) {
    words.assign({block.content, allocator});
    for (std::size_t at = 0; at < block.keys.size(); ++at) {
      add_link(graph, digests, graph.find(block.keys[at]), words);
    }
    block.content = digest_of(instrument::KeyList(words).bytes());
    block.keys = {};
    write(out, block);
  }
  return out.bytes();
}

bool is_generated_initialiser(std::string_view symbol) {
  return starts_with_any(
      symbol, {"_GLOBAL__sub_I", "_GLOBAL__I_", "_ZGI", "_sub_I_", "__cxx_global_var_init",
               "_Z41__static_initialization_and_destruction_"});
}

}  // namespace paretest
