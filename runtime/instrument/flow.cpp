// Gives each block a digest that does not depend on where it or any other block lies, and lists the
// blocks that control can go to from it, in an order that its instructions fix.
//
//     .L2: cmpl $0, %eax      the digest covers "cmpl $0,%eax; jle <label>"
//          jle .L5            the edges lead to .L5, then to the block below
//
// A switch's table counts in the block that names it, with an edge for each entry. A call has an
// edge to its landing pad. What belongs to the whole routine, such as the types that it catches,
// counts in the first block.

#include "instrument/flow.h"

#include <algorithm>

#include "instrument/exception_table.h"
#include "instrument/line_arguments.h"
#include "instrument/syntax.h"

namespace paretest::instrument {
namespace {

bool is_switch_table(const Assembly& assembly, const Datum& datum) {
  const std::string_view name = assembly.symbols[datum.symbol].name;
  return !datum.is_exception_table && (is_numbered(name, ".L") || name.starts_with(".LJTI"));
}

bool branches(const Instruction& instruction) {
  const Operation& operation = instruction.operation;
  return operation.flow == Flow::branch || (operation.flow == Flow::jump && operation.is_indirect);
}

/// Builds the records of one routine.
class FlowWriter {
 public:
  FlowWriter(const Assembly& assembly, std::size_t index, std::span<const MachineBlock> blocks)
      : assembly_(assembly),
        index_(index),
        routine_(assembly.routines[index]),
        blocks_(blocks),
        line_arguments_(find_line_arguments(assembly, index)),
        sites_(routine_.instructions.size()) {}

  std::string write_all(ContentFinder& contents) && {
    add_all_between_instructions();
    ByteWriter out;
    for (const MachineBlock& block : blocks_) {
      for (std::uint32_t at = block.begin; at < block.end; ++at) add_instruction(at);
      add_way_down(block);
      Content content = contents.of_body(routine_.symbol, body_);
      std::vector<Digest>& keys = content.references;
      keys.append_range(content.callees);
      write(out, FlowRecord{content.digest, KeyList(keys), std::move(edges_)});
      body_.shape.clear();
      body_.uses.clear();
      edges_ = {};
    }
    return is_understood_ ? out.bytes() : std::string();
  }

 private:
  void add_all_between_instructions() {
    const Body& whole = routine_.body;
    std::vector<std::uint32_t> tables;
    std::size_t shape_done = 0;
    std::size_t uses_done = 0;
    const auto add_up_to = [&](std::size_t shape_end, std::size_t uses_end) {
      body_.shape.append(whole.shape, shape_done, shape_end - shape_done);
      for (; uses_done < uses_end; ++uses_done) {
        const Symbol& target = assembly_.symbols[whole.uses[uses_done].symbol];
        if (target.place != Place::data || !assembly_.data[target.owner].is_exception_table) {
          body_.uses.push_back(whole.uses[uses_done]);
        } else if (std::ranges::count(tables, target.owner) == 0) {
          tables.push_back(target.owner);
        }
      }
    };
    for (const Instruction& instruction : routine_.instructions) {
      add_up_to(instruction.shape_begin, instruction.first_use);
      shape_done = instruction.shape_end;
      uses_done += instruction.use_count;
    }
    add_up_to(whole.shape.size(), whole.uses.size());
    add_exception_tables(tables);
  }

  void add_exception_tables(std::span<const std::uint32_t> tables) {
    for (const std::uint32_t table : tables) {
      is_understood_ &= read_exception_table(assembly_, index_, table, exceptions_);
    }
    body_.shape += exceptions_.rest.shape;
    body_.uses.append_range(exceptions_.rest.uses);
    for (const CallSite& site : exceptions_.sites) {
      for (std::uint32_t at = site.begin; at < site.end && at < sites_.size(); ++at) {
        sites_[at] = &site;
      }
    }
  }

  void add_instruction(std::uint32_t at) {
    const Instruction& instruction = routine_.instructions[at];
    const Flow flow = instruction.operation.flow;
    is_understood_ &= flow != Flow::unknown;
    if (!std::ranges::binary_search(line_arguments_, at)) {
      body_.shape.append(routine_.body.shape, instruction.shape_begin,
                         instruction.shape_end - instruction.shape_begin);
    }
    for (const Use& use : routine_.uses_of(instruction)) add_use(use, flow);

    // With -fnon-call-exceptions any instruction may throw. A call with no site terminates.
    const CallSite* site = sites_[at];
    if (site == nullptr || (flow != Flow::call && !site->landing)) return;
    body_.shape += site->action;
    if (site->landing) add_edge(*site->landing, false);
  }

  void add_use(const Use& use, Flow flow) {
    const Symbol& target = assembly_.symbols[use.symbol];
    const std::optional<std::uint32_t> position = position_in(assembly_, index_, use.symbol);
    if (position && *position != 0) {
      is_understood_ &= use.is_transfer && flow != Flow::call;
      add_edge(*position, flow == Flow::jump);
    } else if (target.place == Place::data &&
               is_switch_table(assembly_, assembly_.data[target.owner])) {
      add_switch_table(target.owner);
    } else {
      body_.uses.push_back(use);
    }
  }

  void add_switch_table(std::uint32_t table) {
    const Body& entries = assembly_.data[table].body;
    body_.shape += entries.shape;
    for (const Use& use : entries.uses) {
      const Symbol& target = assembly_.symbols[use.symbol];
      if (const auto position = position_in(assembly_, index_, use.symbol)) {
        add_edge(*position, false);
      } else {
        is_understood_ &= target.place == Place::data && target.owner == table;
      }
    }
  }

  void add_way_down(const MachineBlock& block) {
    const Flow flow = routine_.instructions[block.end - 1].operation.flow;
    if (flow != Flow::jump && flow != Flow::stop) add_edge(block.end, flow != Flow::branch);
  }

  void add_edge(std::uint32_t position, bool is_certain) {
    // Compilers put labels that are never reached, and calls that never return, at the very end.
    const bool leads_nowhere = position >= routine_.instructions.size();
    body_.shape += leads_nowhere ? "x" : ">";
    if (leads_nowhere) return;
    const auto block = std::ranges::lower_bound(blocks_, position, {}, &MachineBlock::begin);
    is_understood_ &= block != blocks_.end() && block->begin == position;
    const FlowEdge edge{static_cast<std::uint32_t>(block - blocks_.begin()), is_certain};
    if (edges_.empty() || edges_.back() != edge) {
      edges_.push_back(edge);
    } else {
      body_.shape += '=';
    }
  }

  const Assembly& assembly_;
  std::size_t index_;
  const Routine& routine_;
  std::span<const MachineBlock> blocks_;
  std::vector<std::uint32_t> line_arguments_;
  ExceptionTables exceptions_;
  std::vector<const CallSite*> sites_;  ///< Of each instruction.
  Body body_;                           ///< Of the block in hand.
  std::vector<FlowEdge> edges_;
  bool is_understood_ = true;
};

}  // namespace

FlowFinder::FlowFinder(const Assembly& assembly, ContentFinder& contents)
    : assembly_(assembly), contents_(contents), is_opaque_(assembly.routines.size()) {
  const auto note_labels = [&](const Body& body, std::size_t user) {
    for (const Use& use : body.uses) {
      const SymbolId resolved = assembly.resolve(use.symbol);
      const Symbol& label = assembly.symbols[resolved];
      if (label.place != Place::code || label.position == 0) continue;
      if (label.owner != user || resolved != use.symbol) is_opaque_[label.owner] = true;
    }
  };
  for (std::size_t index = 0; index < assembly.routines.size(); ++index) {
    note_labels(assembly.routines[index].body, index);
  }
  for (const Datum& datum : assembly.data) {
    if (datum.is_exception_table || is_switch_table(assembly, datum)) continue;
    note_labels(datum.body, assembly.routines.size());
  }
}

std::string FlowFinder::of_routine(std::size_t routine, std::span<const MachineBlock> blocks) {
  const std::vector<Instruction>& instructions = assembly_.routines[routine].instructions;
  if (is_opaque_[routine] || std::ranges::none_of(instructions, branches)) return {};
  return FlowWriter(assembly_, routine, blocks).write_all(contents_);
}

}  // namespace paretest::instrument
