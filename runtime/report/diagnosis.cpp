#include "report/diagnosis.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "planning/settings.h"
#include "planning/suite.h"
#include "report/summary.h"
#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

class Doctor {
 public:
  /// Runs one check. Returns false, with an error among the findings, if it threw.
  bool check(const char* topic, const std::function<void()>& look) {
    topic_ = topic;
    try {
      look();
      return true;
    } catch (const UserError& error) {
      note(Health::error, error.what(), error.next_step());
      return false;
    }
  }

  void note(Health health, std::string detail, std::string next_step = {}) {
    findings.push_back({topic_, health, std::move(detail), std::move(next_step)});
  }

  void check_hooks(const Build& build) {
    for (const fs::path& folder : build.test_folders) {
      check_hooks_in(folder);
      if (folder == build.build_root) continue;
      note(Health::warning, "ctest finds no tests in the top build folder",
           fmt::format("run it in {}, or call enable_testing() in the top CMakeLists.txt",
                       folder.string()));
    }
  }

  void check_hooks_in(const fs::path& folder) {
    const auto mentions = [&](const char* name, const char* script) {
      return fs::exists(folder / name) && read_file(folder / name).contains(script);
    };
    if (!fs::exists(folder / "CTestTestfile.cmake")) {
      note(Health::warning, "no directory of the project enables testing",
           "turn the project's tests on, or call enable_testing() in the top CMakeLists.txt");
    } else if (!mentions("CTestTestfile.cmake", "obey-plan.cmake")) {
      note(Health::error, "the last configure did not include Paretest",
           "add include(Paretest), or set CMAKE_PROJECT_INCLUDE, and configure again");
    } else if (!mentions("CTestCustom.cmake", "start-run.cmake")) {
      note(Health::error, "the project overwrites CTestCustom.cmake after Paretest has added to it",
           "write that file with configure_file(), not with file(GENERATE) or at build time");
    } else {
      note(Health::ok, "ctest calls Paretest before and after the tests");
    }
  }

  void check_programs(const Build& build) {
    std::vector<std::string> unbuilt;
    std::vector<std::string> uncounted;
    std::size_t programs = 0;
    ModuleCache modules;
    for (const Target& target : build.targets) {
      if (!target.is_test) continue;
      ++programs;
      if (!fs::exists(target.file)) {
        unbuilt.push_back(target.name);
      } else if (!modules.describe(target.file).has_tables) {
        uncounted.push_back(target.name);
      }
    }
    if (programs == 0) {
      return note(Health::warning, "no GoogleTest executable was found, so tests have no coverage",
                  "turn the project's tests on, or name an executable with paretest_attach()");
    }
    note(Health::ok, "the listener is in " + counted(programs, "GoogleTest executable"));
    if (!unbuilt.empty())
      note(Health::warning, "not built: " + some_of(unbuilt), "build the project");
    if (!build.why_uninstrumented.empty()) {
      note(Health::warning, "not instrumented: " + build.why_uninstrumented,
           "budgets work from times and outcomes; for coverage, use a Debug build or "
           "-DPARETEST_INSTRUMENT=ON");
    } else if (!uncounted.empty()) {
      note(Health::error, "the assembler pass left nothing in " + some_of(uncounted),
           "rebuild from clean, without a compiler wrapper that drops -B or a step that strips "
           "sections");
    }
  }

  void check_settings(const Build& build) {
    const Budget budget = parse_budget(build.budget);
    const Shard shard = parse_shard(environment_value("PARETEST_SHARD"));
    const bool observe = parse_switch("PARETEST_OBSERVE", environment_value("PARETEST_OBSERVE"));
    note(Health::ok, fmt::format("budget {}, shard {}/{}{}", budget.text, shard.index + 1,
                                 shard.count, observe ? ", only observed" : ""));
  }

  void check_history(const Build& build, const Suite& suite) {
    fs::path existing = fs::absolute(build.history).parent_path();
    while (!fs::exists(existing)) existing = existing.parent_path();
    if (access(existing.c_str(), W_OK) != 0 ||
        (fs::exists(build.history) && access(build.history.c_str(), W_OK) != 0)) {
      note(Health::error, build.history.string() + " cannot be written",
           "make it and its folder writable, or set PARETEST_DB to another file");
    } else if (suite.runs.empty()) {
      note(Health::warning,
           fmt::format("{} has no runs of \"{}\"", build.history.string(), build.configuration),
           "run ctest once to record the suite");
    } else {
      note(Health::ok, fmt::format("{} has {} of \"{}\"", build.history.string(),
                                   counted(suite.runs.size(), "run"), build.configuration));
    }
  }

  void check_recordings(const Suite& suite) {
    std::map<std::string, std::vector<std::string>> unknown;
    std::size_t recorded = 0;
    for (const Test& test : suite.tests) {
      recorded += test.state != nullptr ? 1 : 0;
      if (test.change.reach == Reach::unknown) unknown[test.change.reason].push_back(test.name);
    }
    if (recorded == 0 && !suite.runs.empty()) {
      return note(Health::warning, "the history knows none of these tests",
                  "check that PARETEST_DB is this project's, or run ctest once to record them");
    }
    note(Health::ok,
         fmt::format("{} of {} recorded, in {}", recorded, counted(suite.tests.size(), "test"),
                     counted(suite.launches.size(), "CTest test")));
    for (const auto& [reason, names] : unknown) {
      note(Health::warning, fmt::format("always affected: {} (each {})", some_of(names), reason),
           "nothing, unless they take too much of the budget");
    }
  }

  /// A program that is only an argument counts as named, since a wrapper may start it.
  void check_registration(const Build& build, const Suite& suite) {
    std::vector<std::string> unnamed;
    for (const Target& target : build.targets) {
      if (!target.is_test || !fs::exists(target.file)) continue;
      const std::string file_name = target.file.filename();
      const auto names_it = [&](const SuiteLaunch& launch) {
        if (!launch.identity.executable.empty()) return launch.identity.executable == target.name;
        return std::ranges::any_of(launch.ctest.command, [&](const std::string& word) {
          return word.contains(file_name);
        });
      };
      if (std::ranges::none_of(suite.launches, names_it)) unnamed.push_back(target.name);
    }
    if (!unnamed.empty()) {
      note(Health::warning, "no CTest test names " + some_of(unnamed),
           fmt::format("unless a script runs it, register each with add_test() or "
                       "gtest_discover_tests(), or configure with \"-DPARETEST_REGISTER={}\"",
                       fmt::join(unnamed, ";")));
    }
  }

  void check_patterns(const Build& build, const Suite& suite) {
    for (std::string& line : stale_patterns(build, suite)) {
      note(Health::warning, std::move(line), "`paretest select --budget all` lists the names");
    }
  }

  std::vector<Finding> findings;

 private:
  const char* topic_ = "";
};

}  // namespace

std::vector<Finding> diagnose(const fs::path& folder, const std::string& build_type) {
  Doctor doctor;
  Build build;
  if (!doctor.check("build", [&] { build = read_build(folder, build_type); }))
    return doctor.findings;
  doctor.note(Health::ok, fmt::format("{} ({})", build.build_root.string(), build.configuration));
  doctor.check("hooks", [&] { doctor.check_hooks(build); });
  doctor.check("programs", [&] { doctor.check_programs(build); });
  doctor.check("settings", [&] { doctor.check_settings(build); });

  Workspace workspace(build);
  Suite suite;
  if (doctor.check("history", [&] { suite = load_build_suite(workspace, NewBuild::accept); })) {
    doctor.check("history", [&] { doctor.check_history(build, suite); });
    doctor.check("tests", [&] { doctor.check_registration(build, suite); });
    doctor.check("tests", [&] { doctor.check_recordings(suite); });
    if (!suite.runs.empty()) doctor.check("tests", [&] { doctor.check_patterns(build, suite); });
  }
  return doctor.findings;
}

}  // namespace paretest
