// Lets scenarios and benchmarks read programs without the rest of Paretest. It prints lines of
// tab-separated fields.
//
//   program_tool functions MODULE...   symbol, fingerprint, blocks, file:line of the entry
//   program_tool globals MODULE...     symbol, "const" or "mutable"
//   program_tool summary MODULE...     what each module says of itself, and the program's digest
//   program_tool time MODULE...        functions, and the milliseconds of CPU to read them
//   program_tool counts MODULE DUMP    symbol, instructions; DUMP holds the module's raw counters
//   program_tool costs RUN_FOLDER      case, own instructions, instructions with call weights
//   program_tool lines RUN_FOLDER      file, line, for all that the recorded processes executed

#include <ctime>
#include <functional>
#include <iostream>
#include <set>

#include "program/program.h"
#include "spool/trace.h"
#include "support/bytes.h"

namespace paretest {
namespace {

using Paths = std::vector<fs::path>;

Program read_program(const Paths& modules) {
  ModuleCache cache;
  return {modules, cache};
}

void functions(const Paths& modules) {
  const Program program = read_program(modules);
  FunctionIndex index = 0;
  for (const Function& function : program.functions()) {
    std::cout << function.symbol << '\t' << function.fingerprint << '\t' << function.block_count;
    for (const SourceLine& line : program.lines(index++, 0)) {
      std::cout << '\t' << program.files()[line.file] << ':' << line.line;
    }
    std::cout << '\n';
  }
}

void globals(const Paths& modules) {
  const Program program = read_program(modules);
  GlobalIndex index = 0;
  for (const Global& global : program.globals()) {
    std::cout << demangle(global.symbol)
              << (program.has_type(index++, TypeKind::frozen) ? "\tconst\n" : "\tmutable\n");
  }
}

void summary(const Paths& modules) {
  const Program program = read_program(modules);
  for (const Module& module : program.modules()) {
    std::cout << "counters\t" << module.has_counters << "\ntables\t" << module.has_tables << '\n';
    for (const std::string& library : module.needed) std::cout << "needed\t" << library << '\n';
    for (const std::string& folder : module.run_paths) std::cout << "path\t" << folder << '\n';
    for (const UnknownUnit& unit : module.unknown_units) {
      std::cout << "unknown\t" << unit.source << '\t' << unit.reason << '\n';
    }
  }
  std::cout << "digest\t" << program.digest() << '\n';
}

void reading_time(const Paths& modules) {
  const std::clock_t start = std::clock();
  const std::size_t count = read_program(modules).functions().size();
  std::cout << count << '\t' << 1e3 * (std::clock() - start) / CLOCKS_PER_SEC << '\n';
}

void counts(const Paths& paths) {
  const Program program = read_program({paths.at(0)});
  const std::string dump = read_file(paths.at(1));
  std::map<std::string_view, std::uint64_t> totals;
  std::size_t counter = 0;
  for (ByteReader words(dump); !words.done(); ++counter) {
    const std::uint64_t count = words.word();
    if (count == 0) continue;
    const Block block = program.block_at(0, counter).value();
    totals[program.functions()[block.function].symbol] += count * block.instructions;
  }
  for (const auto& [symbol, total] : totals) std::cout << symbol << '\t' << total << '\n';
}

Program program_of(const Trace& trace) {
  Paths modules;
  for (const LoadedModule& module : trace.modules) modules.push_back(module.path);
  return read_program(modules);
}

void for_each_block(const Program& program, const Activity& activity,
                    const std::function<void(const Block&, std::uint64_t)>& visit) {
  for (const auto* lanes : {&activity.counts, &activity.static_counts}) {
    for (const PackedCounts& lane : *lanes) {
      std::uint64_t counter = 0;
      for (ByteReader pairs(lane.bytes); !pairs.done();) {
        counter += pairs.number();
        visit(program.block_at(lane.module, counter).value(), pairs.number());
      }
    }
  }
}

void costs(const Paths& folders) {
  for (const Trace& trace : read_traces(folders.at(0))) {
    const Program program = program_of(trace);
    for (const CaseTrace& test_case : trace.cases) {
      std::uint64_t own = 0;
      std::uint64_t calls = 0;
      for_each_block(program, test_case.activity, [&](const Block& block, std::uint64_t count) {
        own += count * block.instructions;
        calls += count * block.call_weight;
      });
      std::cout << test_case.name << '\t' << own << '\t' << own + calls << '\n';
    }
  }
}

void lines(const Paths& folders) {
  std::set<std::pair<std::string, std::uint32_t>> executed;
  for (const Trace& trace : read_traces(folders.at(0))) {
    const Program program = program_of(trace);
    const auto add = [&](const Activity& activity) {
      for_each_block(program, activity, [&](const Block& block, std::uint64_t /*count*/) {
        for (const SourceLine& line : program.lines(block.function, block.index)) {
          executed.emplace(program.files()[line.file], line.line);
        }
      });
    };
    for (const auto& activity : trace.startup) add(*activity);
    for (const SuiteTrace& suite : trace.suites) add(suite.activity);
    for (const CaseTrace& test_case : trace.cases) add(test_case.activity);
  }
  for (const auto& [file, line] : executed) std::cout << file << '\t' << line << '\n';
}

}  // namespace
}  // namespace paretest

int main(int argc, char** argv) try {
  using namespace paretest;
  const std::map<std::string, void (*)(const Paths&)> commands = {
      {"functions", functions}, {"globals", globals}, {"summary", summary}, {"time", reading_time},
      {"counts", counts},       {"costs", costs},     {"lines", lines}};
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  commands.at(arguments.at(0))({arguments.begin() + 1, arguments.end()});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
