#include "recording/effects.h"

#include <algorithm>
#include <set>

#include "recording/symbols.h"

namespace paretest {
namespace {

/// Registering a typed or parameterised test calls virtual functions and destructors of
/// GoogleTest's own objects.
bool only_registers(const Program& program, FunctionIndex function, std::uint32_t block) {
  const std::string_view symbol = program.functions()[function].symbol;
  if (belongs_to_googletest(symbol)) return true;
  if (belongs_to_standard_library(symbol)) {
    return symbol.contains("_Sp_counted_") || symbol.contains("7testing") ||
           (symbol.contains("default_delete") && symbol.contains("stringstream"));
  }
  bool is_inlined_from_there = false;
  for (const SourceLine& line : program.lines(function, block)) {
    const std::string& file = program.files()[line.file];
    const bool is_there = file.contains("/gtest/internal/") ||
                          file.ends_with("/shared_ptr_base.h") || file.ends_with("/unique_ptr.h");
    if (!is_there && !file.contains("/c++/")) return false;
    is_inlined_from_there |= is_there;
  }
  return is_inlined_from_there;
}

/// Variables of libraries that steer what other code does.
bool is_setting(std::string_view symbol) {
  return symbol.contains("FLAGS_") || symbol.ends_with("environ");
}

/// Whether a function names a variable of uninstrumented code, whose readers are in no recording.
/// std::cerr does not count, since GoogleTest's registration names it.
bool names_foreign_variable(const Program& program, FunctionIndex function) {
  return std::ranges::any_of(program.external_references(function), [](std::string_view name) {
    if (name == "_ZSt4cout" || name == "_ZSt4clog" || name == "_ZSt3cin") return true;
    const bool is_the_compilers = name.starts_with("__") || name.starts_with("_ZT") ||
                                  name.starts_with("DW.ref.") || name == "_GLOBAL_OFFSET_TABLE_";
    return !is_the_compilers && name != "stdout" && name != "stderr" && !is_self_contained(name);
  });
}

bool is_suite_hook(std::string_view symbol) {
  return !belongs_to_googletest(symbol) &&
         (symbol.contains("SetUpTest") || symbol.contains("TearDownTest"));
}

void add_initialiser(const Program& program, FunctionIndex root, std::vector<Effect>& effects,
                     std::set<FunctionIndex>& named) {
  const auto functions = program.functions();
  const auto tree = call_tree(program, {root}, [](FunctionIndex) { return true; });
  for (const FunctionIndex function : tree) {
    if (!is_compiler_made_initialiser(functions[function].symbol)) continue;
    for (const FunctionIndex addressed : program.addressed_functions(function)) {
      if (is_suite_hook(functions[addressed].symbol)) named.insert(addressed);
    }
  }
  const auto acts_widely = [&](FunctionIndex each) {
    return escapes(program, each) || names_foreign_variable(program, each);
  };
  if (std::ranges::none_of(tree, acts_widely)) return;
  // The other functions of the tree are compared as start-up code, if they ran.
  Digest digest = functions[root].fingerprint;
  for (const FunctionIndex function : tree) {
    if (is_compiler_made_initialiser(functions[function].symbol)) {
      digest = combine(digest, functions[function].fingerprint);
    }
  }
  effects.push_back({root, digest});
}

}  // namespace

bool escapes(const Program& program, FunctionIndex function) {
  for (const std::uint32_t block : program.indirect_calls(function)) {
    if (!only_registers(program, function, block)) return true;
  }
  const std::vector<std::string_view> used = program.external_references(function);
  const std::vector<std::string_view> called = program.external_callees(function);
  const bool alters_a_standard_stream =
      std::ranges::any_of(used, [](auto name) { return name.starts_with("_ZSt4c"); }) &&
      std::ranges::any_of(
          called, [](auto name) { return name.contains("5rdbuf") || name.contains("5imbue"); });
  return alters_a_standard_stream || std::ranges::any_of(used, is_setting) ||
         !std::ranges::all_of(called, is_self_contained);
}

std::vector<Effect> find_effects(const Program& program,
                                 const std::unordered_set<std::string>& replaceable) {
  std::vector<Effect> effects;
  std::set<FunctionIndex> named;  // Those whose mere presence is the effect.
  for (const auto roots : {program.initialisers(), program.finalisers()}) {
    for (const FunctionIndex root : roots) add_initialiser(program, root, effects, named);
  }
  for (const std::string& symbol : replaceable) {
    if (const auto function = program.find_symbol(symbol)) named.insert(*function);
  }
  if (const auto main = program.find_symbol("main")) named.insert(*main);

  const std::size_t ordered = effects.size();
  for (const FunctionIndex function : named) {
    effects.push_back({function, program.functions()[function].key});
  }
  std::sort(effects.begin() + ordered, effects.end(),
            [](const Effect& one, const Effect& other) { return one.digest < other.digest; });
  return effects;
}

}  // namespace paretest
