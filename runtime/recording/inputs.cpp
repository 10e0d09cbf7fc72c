#include "recording/inputs.h"

#include <algorithm>

#include "recording/footprints.h"
#include "recording/shell_command.h"
#include "recording/symbols.h"
#include "support/prefixes.h"
#include "support/root_marks.h"
#include "support/text.h"

namespace paretest {
namespace {

bool lies_in_any(std::string_view path, std::initializer_list<std::string_view> folders) {
  return std::ranges::any_of(
      folders, [&](std::string_view folder) { return !folder.empty() && lies_in(path, folder); });
}

/// One spelling for a path. Links in it stay, since pointing one elsewhere is a change.
std::string tidy(const fs::path& path) {
  std::error_code error;
  fs::path result = path.native().contains("/..") ? fs::weakly_canonical(path, error) : path;
  result = (error ? path : result).lexically_normal();
  return result.has_filename() ? result : result.parent_path();
}

/// `command` is a working folder, a program and its arguments. Sees through a shell's `-c`.
std::optional<SimpleCommand> simple_form(const std::vector<std::string>& command) {
  if (command.size() < 2) return std::nullopt;
  const bool is_shell = fs::path(command[1]).filename() == "sh" && command.size() > 3 &&
                        command[command.size() - 2] == "-c";
  if (is_shell) return parse_simple_command(command.back());
  return SimpleCommand{{command.begin() + 1, command.end()}};
}

/// The first uninstrumented function that it calls and that may use a file or a program.
std::string_view way_out(const Program& program) {
  for (FunctionIndex function = 0; function < program.functions().size(); ++function) {
    for (const std::string_view symbol : program.external_callees(function)) {
      if (!is_self_contained(symbol)) return symbol;
    }
  }
  return {};
}

}  // namespace

Outputs::Outputs(const Trace& trace) {
  for (const auto& activity : trace.startup) add(*activity);
  for (const SuiteTrace& suite : trace.suites) add(suite.activity);
  for (const CaseTrace& each : trace.cases) add(each.activity);
}

void Outputs::add(const Activity& activity) {
  add(static_cast<const Accesses&>(activity));
  add(activity.static_accesses);
}

void Outputs::add(const Accesses& accesses) {
  for (const std::string& path : accesses.writes) add(tidy(path));
  for (const std::vector<std::string>& command : accesses.commands) {
    for (const std::string& path : simple_form(command).value_or(SimpleCommand{}).outputs) {
      add(tidy(fs::path(command[0]) / path));
    }
  }
}

void Outputs::add(const std::string& path) {
  paths_.insert(path);
  folders_.insert(fs::path(path).parent_path());
}

bool Outputs::includes(std::string_view path) const {
  for (; !paths_.empty() && path.contains("/"); path = path.substr(0, path.rfind('/'))) {
    if (paths_.contains(std::string(path))) return true;
  }
  return false;
}

std::vector<std::string> Outputs::touched_by(const Activity& activity) const {
  std::vector<std::string> touched;
  if (paths_.empty()) return touched;
  for (const Accesses* each :
       {static_cast<const Accesses*>(&activity), &activity.static_accesses}) {
    for (const auto* paths : {&each->writes, &each->reads, &each->listed, &each->probed}) {
      for (const std::string& path : *paths) {
        std::string file = tidy(path);
        if (paths_.contains(file)) touched.push_back(std::move(file));
      }
    }
  }
  return touched;
}

InputFinder::InputFinder(Workspace& workspace, Microseconds run_started_us)
    : workspace_(workspace), run_started_ns_(1000 * run_started_us) {}

const InputFinder::PathFacts& InputFinder::facts_of(const std::string& path) {
  const auto [entry, added] = paths_.try_emplace(path);
  PathFacts& facts = entry->second;
  if (!added) return facts;
  facts.portable = workspace_.build().portable(tidy(path));
  // A project may have a Testing folder of its own, whose build folder ctest then shares.
  facts.is_ignored = lies_in_any(facts.portable, {"/proc", "/sys", "<build>/paretest",
                                                  "<build>/Testing/Temporary"}) ||
                     (lies_in(facts.portable, "/dev") && !lies_in(facts.portable, "/dev/shm")) ||
                     path.ends_with(".gcda") || path.ends_with(".profraw");
  facts.is_temporary =
      lies_in_any(facts.portable, {"/tmp", "/var/tmp", "/dev/shm", environment_value("TMPDIR"),
                                   environment_value("TEST_TMPDIR")});
  if (const std::optional<FileTimes> times = file_times(path)) {
    std::error_code error;
    facts.exists = true;
    facts.is_folder = fs::is_directory(path, error);
    facts.touched_in_run = times->touched_ns >= run_started_ns_;
  }
  return facts;
}

void InputFinder::add_path(const std::string& path, Use use, const Outputs& outputs,
                           Footprint& footprint) {
  const PathFacts& facts = facts_of(path);
  // What it finds at a path that is no input may differ next time.
  const auto leave_out = [&] { footprint.may_vary = true; };
  if (facts.is_ignored) return leave_out();
  const bool by_content = facts.is_folder ? use == Use::listed : facts.exists;
  const auto add_input = [&] {
    const InputKind kind = by_content ? InputKind::file : InputKind::presence;
    footprint.inputs.push_back(workspace_.input(kind, facts.portable));
  };
  if (facts.exists && !facts.touched_in_run) return add_input();

  // Someone may edit even a file that the test rewrites, and the build may replace one.
  const bool is_supplied = facts.portable.starts_with(source_mark) ||
                           (use == Use::opened_then_written && !facts.is_temporary);
  if (outputs.includes(tidy(path))) {
    if (facts.exists && is_supplied) add_input();
    return leave_out();
  }
  if (facts.is_folder && use != Use::missed && (!by_content || outputs.added_to(tidy(path)))) {
    return facts.is_temporary ? void() : add_input();
  }
  if (!facts.exists && use == Use::missed) return facts.is_temporary ? leave_out() : add_input();
  mark_unknown(footprint, "it read " + shown_path(facts.portable) +
                              ", which something else altered during the run");
}

void InputFinder::add_accesses(const Accesses& accesses, const Outputs& outputs,
                               Footprint& footprint) {
  for (const std::string& path : accesses.reads) {
    const bool is_written = std::ranges::binary_search(accesses.writes, path);
    add_path(path, is_written ? Use::opened_then_written : Use::opened, outputs, footprint);
  }
  for (const std::string& path : accesses.listed) add_path(path, Use::listed, outputs, footprint);
  for (const std::string& path : accesses.probed) add_path(path, Use::probed, outputs, footprint);
  for (const std::string& path : accesses.missing) add_path(path, Use::missed, outputs, footprint);
  for (const std::string& path : accesses.writes) {
    add_path(fs::path(path).parent_path(), Use::probed, outputs, footprint);
  }
  for (const auto& command : accesses.commands) add_command(command, outputs, footprint);
}

void InputFinder::add_command(const std::vector<std::string>& command, const Outputs& outputs,
                              Footprint& footprint) {
  const std::optional<SimpleCommand> simple = simple_form(command);
  if (!simple) return mark_unknown(footprint, "it runs a shell command");
  const std::string& program = simple->words.front();
  if (!program.contains("/")) {
    return mark_unknown(footprint, "it runs " + program + ", which is not instrumented");
  }
  const fs::path folder = command[0];
  append(footprint, helper_footprint(folder / program));
  for (const std::string& path : simple->inputs) {
    add_path(folder / path, Use::opened, outputs, footprint);
  }
}

const Footprint& InputFinder::helper_footprint(const fs::path& helper) {
  const auto [entry, added] = helpers_.try_emplace(helper);
  Footprint& footprint = entry->second;
  if (!added) return footprint;

  std::error_code absent;
  const fs::path file = fs::canonical(helper, absent);
  const PathFacts& facts = facts_of(absent ? helper : file);
  const std::string runs = "it runs " + shown_path(facts.portable);
  const Program* program = workspace_.program(workspace_.instrumented_modules(facts.portable));
  footprint.inputs.push_back(workspace_.input(InputKind::program, facts.portable));
  if (program == nullptr || !program->modules().front().has_tables) {
    mark_unknown(footprint, runs + ", which is not instrumented");
    return footprint;
  }
  if (const std::string_view symbol = way_out(*program); !symbol.empty()) {
    mark_unknown(footprint, runs + ", which may use other files through " + demangle(symbol));
  }
  for (const fs::path& module : workspace_.loaded_with(file)) {
    const Module* description = workspace_.describe(module);
    if (description == nullptr || !description->has_counters) {
      add_library(module, footprint);
    } else if (facts_of(module).touched_in_run) {
      mark_unknown(footprint, runs + ", which was built again during the run");
    } else {
      add_link(module, footprint);
    }
  }
  return footprint;
}

void InputFinder::add_library(const fs::path& file, Footprint& footprint) {
  const PathFacts& facts = facts_of(file);
  footprint.inputs.push_back(workspace_.input(InputKind::library, facts.portable));
  if (facts.touched_in_run) {
    mark_unknown(footprint, shown_path(facts.portable) + " was replaced during the run");
  }
}

void InputFinder::add_link(const fs::path& module, Footprint& footprint) {
  const std::string& name = facts_of(module).portable;
  footprint.inputs.push_back(workspace_.input(InputKind::link, name));
  const Module* description = workspace_.describe(module);
  if (description != nullptr && description->has_counters && !description->has_tables) {
    mark_unknown(footprint, shown_path(name) + " has been stripped of Paretest's tables");
  }
  if (workspace_.build().target_at(module) == nullptr) {
    // Nothing tells what else was linked into it.
    footprint.inputs.push_back(workspace_.input(InputKind::library, name));
  }
  const std::int64_t linked_ns = file_times(module).value_or(FileTimes{}).modified_ns;
  for (const fs::path& file : workspace_.link_files(module)) {
    add_library(file, footprint);
    const bool is_newer = file_times(file).value_or(FileTimes{}).modified_ns > linked_ns;
    if (is_newer && !workspace_.linked_code(file).is_shared) {
      mark_unknown(footprint, shown_path(name) + " was older than " +
                                  shown_path(facts_of(file).portable) + ", which it links");
    }
  }
}

void InputFinder::add_modules(const std::vector<LoadedModule>& modules, Footprint& footprint) {
  std::vector<std::string> with_effects;  // The effects of a module include its libraries'.
  for (const LoadedModule& module : modules) {
    if (!module.instrumented) {
      add_library(module.path, footprint);
      continue;
    }
    const std::string& name = facts_of(module.path).portable;
    add_link(module.path, footprint);
    if (!std::ranges::contains(with_effects, name)) {
      footprint.inputs.push_back(workspace_.input(InputKind::effects, name));
      const std::vector<std::string> covered = workspace_.instrumented_modules(name);
      with_effects.append_range(covered);
    }
  }
}

}  // namespace paretest
