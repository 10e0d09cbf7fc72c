// Lets scenarios and benchmarks use a run folder without the rest of Paretest.
//
//   spool_tool print RUN_FOLDER                 its traces as JSON
//   spool_tool count RUN_FOLDER                 how many processes and cases it holds
//   spool_tool plan RUN_FOLDER COMMAND... <PLAN plans a command; lines are "+Name" or "-Name"

#include <iostream>
#include <nlohmann/json.hpp>

#include "spool/case_plan.h"
#include "spool/trace.h"
#include "support/bytes.h"

namespace paretest {
namespace {

using Json = nlohmann::json;

/// {"INDEX": count} for the executable, and {"FILE:INDEX": count} for libraries.
void add_counts(Json& out, const Trace& trace, const std::vector<PackedCounts>& lanes) {
  for (const PackedCounts& lane : lanes) {
    const std::string prefix =
        lane.module == 0 ? "" : trace.modules.at(lane.module).path.filename().string() + ":";
    std::uint64_t index = 0;
    for (ByteReader pairs(lane.bytes); !pairs.done();) {
      index += pairs.number();
      const std::string key = prefix + std::to_string(index);
      out[key] = out.value(key, std::uint64_t{0}) + pairs.number();
    }
  }
}

Json to_json(const Accesses& accesses) {
  return {{"reads", accesses.reads},   {"listed", accesses.listed},
          {"probed", accesses.probed}, {"missing", accesses.missing},
          {"writes", accesses.writes}, {"commands", accesses.commands}};
}

Json to_json(const Trace& trace, const Activity& activity) {
  Json out = to_json(activity);
  out["statics"] = to_json(activity.static_accesses);
  out["unknown"] = activity.unknown;
  add_counts(out["counts"] = Json::object(), trace, activity.counts);
  add_counts(out["statics"]["counts"] = Json::object(), trace, activity.static_counts);
  return out;
}

Json startup_json(const Trace& trace) {
  Json out = to_json(trace, *trace.startup.back());
  for (std::size_t i = 0; i + 1 < trace.startup.size(); ++i) {
    add_counts(out["counts"], trace, trace.startup[i]->counts);
  }
  return out;
}

Json to_json(const Trace& trace) {
  Json out = {{"tag", trace.launch_tag},        {"wall_us", trace.wall_us},
              {"started_us", trace.started_us}, {"finished", trace.finished},
              {"failure", trace.failure},       {"statics_booked", trace.statics_booked},
              {"inventory", trace.inventory},   {"startup", startup_json(trace)},
              {"cases", Json::array()},         {"suites", Json::array()}};
  for (const LoadedModule& module : trace.modules) {
    out["modules"].push_back({{"path", module.path.string()},
                              {"instrumented", module.instrumented},
                              {"modified_ns", module.modified_ns}});
  }
  for (const SuiteTrace& suite : trace.suites) {
    Json& item = out["suites"].emplace_back(to_json(trace, suite.activity));
    item.update({{"name", suite.name}, {"wall_us", suite.wall_us}, {"failure", suite.failure}});
  }
  constexpr const char* ends[] = {"passed", "failed", "skipped", "unfinished"};
  for (const CaseTrace& test_case : trace.cases) {
    Json& item = out["cases"].emplace_back(to_json(trace, test_case.activity));
    item.update({{"name", test_case.name},
                 {"end", ends[static_cast<int>(test_case.end)]},
                 {"message", test_case.message},
                 {"location", test_case.location},
                 {"wall_us", test_case.wall_us},
                 {"cpu_us", test_case.cpu_us},
                 {"suite", test_case.suite}});
  }
  return out;
}

void print(const fs::path& run_folder) {
  Json out = Json::array();
  for (const Trace& trace : read_traces(run_folder)) out.push_back(to_json(trace));
  std::cout << out.dump() << '\n';
}

void count(const fs::path& run_folder) {
  const std::vector<Trace> traces = read_traces(run_folder);
  std::size_t cases = 0;
  for (const Trace& trace : traces) cases += trace.cases.size();
  std::cout << traces.size() << ' ' << cases << '\n';
}

void plan(const fs::path& run_folder, std::span<const std::string> command) {
  std::vector<std::string> ordered;
  std::vector<std::string> dropped;
  for (std::string line; std::getline(std::cin, line);) {
    (line.starts_with('+') ? ordered : dropped).push_back(line.substr(1));
  }
  write_case_plan(run_folder, command_tag(command), ordered, dropped);
}

}  // namespace
}  // namespace paretest

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.at(0) == "print") {
    paretest::print(arguments.at(1));
  } else if (arguments[0] == "count") {
    paretest::count(arguments.at(1));
  } else {
    paretest::plan(arguments.at(1), std::span(arguments).subspan(2));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
