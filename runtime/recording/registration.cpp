#include "recording/registration.h"

#include <algorithm>

#include "instrument/initialiser.h"
#include "recording/effects.h"
#include "recording/symbols.h"

namespace paretest {
namespace {

std::vector<FunctionIndex> compiler_made_initialisers(const Program& program) {
  const auto is_made = [&](FunctionIndex function) {
    return is_compiler_made_initialiser(program.functions()[function].symbol);
  };
  const std::span<const FunctionIndex> roots = program.initialisers();
  std::vector<FunctionIndex> functions = call_tree(program, {roots.begin(), roots.end()}, is_made);
  std::erase_if(functions, [&](FunctionIndex function) { return !is_made(function); });
  return functions;
}

std::vector<FunctionIndex> heads_called_by(const Program& program,
                                           const std::vector<FunctionIndex>& initialisers) {
  std::vector<FunctionIndex> heads;
  for (const FunctionIndex initialiser : initialisers) {
    for (const FunctionIndex callee : program.callees(initialiser)) {
      if (registers_types(program.functions()[callee].symbol)) heads.push_back(callee);
    }
  }
  return heads;
}

/// If so, what it calls may be the tail of a list whose head it holds itself.
bool has_inlined_registration(const Program& program, FunctionIndex initialiser) {
  for (std::uint32_t block = 0; block < program.functions()[initialiser].block_count; ++block) {
    for (const SourceLine& line : program.lines(initialiser, block)) {
      if (program.files()[line.file].ends_with("/gtest-internal.h")) return true;
    }
  }
  return false;
}

}  // namespace

bool registers_types(std::string_view symbol) {
  return belongs_to_googletest(symbol) && symbol.contains("TypeParameterizedTest");
}

std::vector<FunctionIndex> type_list_heads(const Program& program) {
  return heads_called_by(program, compiler_made_initialisers(program));
}

Registrations::Registrations(CodeIndex& index, FootprintPool& pool)
    : index_(index), pool_(pool), initialisers_(compiler_made_initialisers(index.program())) {
  const std::span<const Function> functions = index.program().functions();
  for (FunctionIndex function = 0; function < functions.size(); ++function) {
    if (functions[function].symbol.starts_with("_ZZN7testing12RegisterTest")) {
      factories_.push_back(function);
    }
  }
}

SharedFootprint Registrations::footprint_of(const std::vector<FunctionIndex>& functions) {
  Footprint footprint;
  for (const FunctionIndex each : functions) footprint.blocks.push_back({index_.id_of(each), 0, 1});
  return pool_.share(std::move(footprint));
}

SharedFootprint Registrations::of_typed_case(std::string_view fixture, std::string_view test,
                                             std::string_view unit) {
  const Program& program = index_.program();
  std::vector<FunctionIndex> initialisers = initialisers_;
  std::erase_if(initialisers, [&](FunctionIndex each) { return program.unit(each) != unit; });
  const std::string test_class = std::string(fixture).append("_").append(test).append("_Test");
  const std::string suite_namespace = std::string("gtest_suite_").append(fixture).append("_");
  const auto is_other = [&](FunctionIndex head) {
    const std::string_view symbol = program.functions()[head].symbol;
    return !symbol.contains(test_class) && !symbol.contains(suite_namespace);
  };
  // A suite made with TYPED_TEST_P may be instantiated in any file.
  std::vector<FunctionIndex> heads = heads_called_by(program, initialisers_);
  std::erase_if(heads, is_other);
  const bool inlined = std::ranges::any_of(
      initialisers, [&](auto each) { return has_inlined_registration(program, each); });
  if (inlined || heads.empty()) heads.append_range(initialisers);
  return footprint_of(heads);
}

SharedFootprint Registrations::of_case(const std::string& name, const Footprint& own) {
  // A typed case is called "[Prefix/]Fixture/Type.Test". Other cases have no slash, or end in one.
  const std::size_t dot = name.rfind('.');
  const std::size_t slash = name.rfind('/');
  const bool is_typed = dot != std::string::npos && slash != std::string::npos && slash < dot;
  if (!is_typed && factories_.empty()) return nullptr;

  const Program& program = index_.program();
  bool is_registered = false;
  std::string_view unit;
  for_each_function(own, [&](FunctionId id) {
    const FunctionIndex function = index_.function_of(id);
    is_registered |= std::ranges::binary_search(factories_, function);
    if (is_typed && instrument::is_test_body(program.functions()[function].symbol)) {
      unit = program.unit(function);
    }
  });
  if (is_registered || (is_typed && unit.empty())) {
    if (!all_initialisers_) all_initialisers_ = footprint_of(initialisers_);
    return all_initialisers_;
  }
  if (!is_typed) return nullptr;

  const std::string_view before_type = std::string_view(name).substr(0, slash);
  const std::string_view fixture = before_type.substr(before_type.rfind('/') + 1);
  const std::string_view test = std::string_view(name).substr(dot + 1);
  SharedFootprint& known = typed_cases_[std::string(unit).append(before_type).append(test)];
  if (!known) known = of_typed_case(fixture, test, unit);
  return known;
}

}  // namespace paretest
