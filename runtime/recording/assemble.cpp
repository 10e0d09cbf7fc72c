#include "recording/assemble.h"

#include <algorithm>

#include "recording/carriers.h"
#include "recording/code_index.h"
#include "recording/registration.h"
#include "recording/statics.h"
#include "recording/steering.h"
#include "recording/untested.h"

namespace paretest {
namespace {

void add_part(std::vector<Part>& parts, Role role, const SharedFootprint& footprint) {
  if (footprint && !is_empty(*footprint)) parts.push_back({role, footprint});
}

}  // namespace

/// What all the processes that loaded the same files have in common.
struct Assembler::LoadedProgram {
  std::shared_ptr<const ProgramVersion> version;
  SharedFootprint modules;
  /// Both are empty if the counters cannot be trusted, and `modules` then says why.
  std::optional<CodeIndex> index;
  std::optional<Registrations> registrations;
  std::map<std::shared_ptr<const Activity>, SharedFootprint> startup_code;
};

/// Assembles the recordings of one process.
class Assembler::Process {
 public:
  Process(Assembler& assembler, LoadedProgram& program, const Trace& trace)
      : inputs_(assembler.inputs_),
        pool_(assembler.pool_),
        program_(program),
        index_(*program.index),
        trace_(trace),
        outputs_(trace),
        statics_(index_, pool_) {}

  std::vector<CaseRecording> recordings(bool may_be_shared) {
    read_stretches();
    charge_statics();
    if (may_be_shared || trace_.cases.size() > 1) charge_shared_state();
    const std::vector<Part> startup = startup_parts();

    std::vector<CaseRecording> result;
    result.reserve(trace_.cases.size());
    for (const Stretch& stretch : stretches_) {
      if (stretch.test == nullptr) continue;
      std::vector<Part> parts = {{Role::own, stretch.footprint}};
      add_indirect_parts(stretch, parts);
      std::vector<Digest> global_users = stretch.global_users;
      if (stretch.suite) {
        const Stretch& suite = stretches_[*stretch.suite];
        add_part(parts, Role::suite, suite.footprint);
        add_indirect_parts(suite, parts);
        global_users.append_range(suite.global_users);
      }
      add_part(parts, Role::suite,
               program_.registrations->of_case(stretch.test->name, *stretch.footprint));
      parts.append_range(startup);
      result.push_back(
          {{program_.version, std::move(parts)}, stretch.instructions, std::move(global_users)});
    }
    return result;
  }

 private:
  /// A case, or the set-up and tear-down of a suite, which stand before its first case.
  struct Stretch {
    const Activity* activity = nullptr;
    const CaseTrace* test = nullptr;
    std::optional<std::size_t> suite;  ///< Of a case. Indexes stretches_.
    std::size_t last = 0;              ///< The last stretch to start before this one ended.
    std::optional<Instructions> instructions;
    SharedFootprint footprint;
    SharedFootprint statics;
    SharedFootprint steered;
    std::vector<Digest> global_users;
    std::vector<SharedFootprint> inherited;
  };

  static void add_indirect_parts(const Stretch& stretch, std::vector<Part>& parts) {
    add_part(parts, Role::statics, stretch.statics);
    add_part(parts, Role::steered, stretch.steered);
    for (const SharedFootprint& work : stretch.inherited) add_part(parts, Role::shared_state, work);
  }

  void read_stretch(const Activity& activity, const CaseTrace* test) {
    const std::size_t number = stretches_.size();
    Stretch& stretch = stretches_.emplace_back(Stretch{&activity, test, std::nullopt, number});
    CountedCode code = index_.decode(activity.counts);
    if (test != nullptr && code.footprint.blocks.empty()) {
      mark_unknown(code.footprint, "it executed no instrumented code");
    }
    if (code.footprint.unknown.empty()) stretch.instructions = code.instructions;
    mark_unknown(code.footprint, activity.unknown);
    inputs_.add_accesses(activity, outputs_, code.footprint);
    // The next run may find what this one wrote.
    code.footprint.may_vary |= !activity.writes.empty();
    stretch.footprint = pool_.share(std::move(code.footprint));

    Footprint guarded = index_.decode(activity.static_counts).footprint;
    inputs_.add_accesses(activity.static_accesses, outputs_, guarded);
    statics_.add(number, guarded, activity.unknown);
  }

  void read_stretches() {
    std::vector<std::optional<std::size_t>> suites(trace_.suites.size());
    for (const CaseTrace& test : trace_.cases) {
      const bool has_suite = test.suite < suites.size();
      if (has_suite && !suites[test.suite]) {
        suites[test.suite] = stretches_.size();
        read_stretch(trace_.suites[test.suite].activity, nullptr);
      }
      read_stretch(test.activity, &test);
      if (!has_suite) continue;
      stretches_.back().suite = suites[test.suite];
      stretches_[*suites[test.suite]].last = stretches_.back().last;
    }
  }

  void charge_statics() {
    for (std::size_t number = 0; number < stretches_.size(); ++number) {
      Stretch& stretch = stretches_[number];
      stretch.statics = statics_.reached_by(*stretch.footprint, number, stretch.last);
    }
  }

  void charge_shared_state() {
    std::vector<SharedWork> works;
    std::vector<SharedFootprint> all;
    for (const Stretch& stretch : stretches_) {
      works.push_back({{stretch.footprint}, outputs_.touched_by(*stretch.activity)});
      if (stretch.statics) works.back().footprints.push_back(stretch.statics);
      all.insert(all.end(), works.back().footprints.begin(), works.back().footprints.end());
    }
    ExecutedCalls calls(std::move(all), index_);
    std::vector<std::vector<SharedFootprint>> inherited =
        inherited_work(works, calls, index_, pool_);
    for (std::size_t number = 0; number < stretches_.size(); ++number) {
      Stretch& stretch = stretches_[number];
      stretch.inherited = std::move(inherited[number]);
      stretch.steered = pool_.share(find_steering(*stretch.footprint, calls, index_));
      for (const SharedFootprint& work : works[number].footprints) {
        add_global_users(*work, index_, stretch.global_users);
      }
    }
  }

  std::vector<Part> startup_parts() {
    std::vector<Part> parts;
    Footprint rest;
    for (const std::shared_ptr<const Activity>& activity : trace_.startup) {
      SharedFootprint& code = program_.startup_code[activity];
      if (!code) {
        Footprint all = index_.decode(activity->counts).footprint;
        append(all, index_.decode(activity->static_counts).footprint);
        code = pool_.share(std::move(all));
      }
      add_part(parts, Role::startup, code);
      mark_unknown(rest, activity->unknown);
      inputs_.add_accesses(*activity, outputs_, rest);
      inputs_.add_accesses(activity->static_accesses, outputs_, rest);
    }
    if (!trace_.finished) mark_unknown(rest, "its program did not run to the end");
    if (!is_empty(rest)) add_part(parts, Role::startup, pool_.share(std::move(rest)));
    add_part(parts, Role::startup, program_.modules);
    return parts;
  }

  InputFinder& inputs_;
  FootprintPool& pool_;
  LoadedProgram& program_;
  CodeIndex& index_;
  const Trace& trace_;
  Outputs outputs_;
  Statics statics_;
  std::vector<Stretch> stretches_;
};

Assembler::Assembler(Workspace& workspace, FunctionCatalog& catalog, Microseconds run_started_us)
    : workspace_(workspace), catalog_(catalog), inputs_(workspace, run_started_us) {}

Assembler::~Assembler() = default;

Assembler::LoadedProgram& Assembler::program_of(const Trace& trace) {
  std::string key(1, static_cast<char>(trace.statics_booked));
  for (const LoadedModule& module : trace.modules) {
    key.append(module.path.native()).append(1, '\0').append(std::to_string(module.modified_ns));
  }
  std::unique_ptr<LoadedProgram>& loaded = programs_[key];
  if (loaded) return *loaded;
  loaded = std::make_unique<LoadedProgram>();

  ProgramVersion version;
  std::vector<std::optional<std::size_t>> positions;
  bool is_current = true;
  for (const LoadedModule& module : trace.modules) {
    positions.emplace_back();
    if (!module.instrumented && !version.modules.empty()) continue;
    positions.back() = version.modules.size();
    version.modules.push_back(workspace_.build().portable(module.path.native()));
    const std::int64_t modified_ns = file_times(module.path).value_or(FileTimes{}).modified_ns;
    if (module.instrumented && modified_ns != module.modified_ns) is_current = false;
  }

  Footprint modules;
  const bool is_instrumented =
      std::ranges::any_of(trace.modules, [](const auto& module) { return module.instrumented; });
  if (!is_instrumented) {
    modules.unknown = "its program is not instrumented";
  } else if (!is_current) {
    modules.unknown = "its program was built again during the run";
  } else if (const Program* program = workspace_.program(version.modules)) {
    version.digest = program->digest();
    version.product_functions = product_fingerprints(*program, workspace_.build());
    loaded->index.emplace(*program, catalog_, std::move(positions), trace.statics_booked);
    loaded->registrations.emplace(*loaded->index, pool_);
    inputs_.add_modules(trace.modules, modules);
  } else {
    modules.unknown = "its program could not be read";
  }
  loaded->version = std::make_shared<ProgramVersion>(std::move(version));
  loaded->modules = pool_.share(std::move(modules));
  return *loaded;
}

std::vector<CaseRecording> Assembler::assemble(const Trace& trace, bool may_be_shared) {
  if (trace.cases.empty()) return {};
  LoadedProgram& program = program_of(trace);
  if (program.index) return Process(*this, program, trace).recordings(may_be_shared);
  const CaseRecording unknown{{program.version, {{Role::own, program.modules}}}, std::nullopt};
  return {trace.cases.size(), unknown};
}

}  // namespace paretest
