#include <algorithm>
#include <memory>

#include "cli/build_options.h"
#include "cli/json_output.h"
#include "cli/plan_options.h"
#include "report/summary.h"
#include "support/numbers.h"

namespace paretest {
namespace {

struct ExplainOptions {
  std::string subject;
  BuildOptions build;
  PlanOptions plan;
  bool json = false;
};

/// The tests with exactly this name if there are any, and otherwise those that it matches.
std::vector<TestIndex> tests_named(const Suite& suite, const std::string& subject) {
  std::vector<TestIndex> exact;
  std::vector<TestIndex> matching;
  for (TestIndex index = 0; index < suite.tests.size(); ++index) {
    const Test& test = suite.tests[index];
    if (test.name == subject) exact.push_back(index);
    if (matches_test(subject, test.name, suite.launches[test.launch].ctest.name)) {
      matching.push_back(index);
    }
  }
  return exact.empty() ? matching : exact;
}

Json describe(const Suite& suite, const Plan& plan, TestIndex index) {
  const Test& test = suite.tests[index];
  std::vector<std::string> functions;
  for (const FunctionId function : test.change.functions) {
    functions.push_back(demangle(suite.state->catalog[function].symbol));
  }
  std::vector<std::string> inputs;
  for (const std::string& input : test.change.inputs) inputs.push_back(shown_path(input));
  Json json = test_json(suite, plan, index);
  json["changed_functions"] = functions;
  json["changed_inputs"] = inputs;
  json["last_outcome"] = test.state != nullptr ? Json(name_of(test.state->outcome)) : Json();
  json["runs_waited"] = test.runs_waited;
  json["past_faults"] = test.faults.size();
  return json;
}

void print_description(const Json& test, const std::string& budget) {
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  fmt::print("{} is {} with a budget of {}: it {}\n", text(test["name"]),
             test["chosen"] == true ? "in" : "out", budget, text(test["reason"]));
  for (const Json& name : test["changed_functions"])
    fmt::print("  changed function: {}\n", text(name));
  for (const Json& path : test["changed_inputs"]) fmt::print("  changed input: {}\n", text(path));
  if (test["last_outcome"].is_null()) return;
  fmt::print("  last outcome: {}, {} ago; takes about {}; revealed {}\n",
             text(test["last_outcome"]), counted(test["runs_waited"].get<std::size_t>() + 1, "run"),
             duration_text(test["time_us"]), counted(test["past_faults"], "past fault"));
}

void explain_tests(const ExplainOptions& options, const Suite& suite, Workspace& workspace,
                   const std::vector<TestIndex>& tests) {
  PlanRequest request = plan_request(options.plan, workspace.build());
  if (options.plan.budget.empty() && request.budget.kind == BudgetKind::all) {
    request.budget = parse_budget("affected");
  }
  const Plan plan = make_plan(suite, find_requirements(suite, workspace), request);
  Json described = Json::array();
  for (const TestIndex test : tests) described.push_back(describe(suite, plan, test));
  if (options.json) return print_json({{"budget", request.budget.text}, {"tests", described}});
  for (const Json& test : described) print_description(test, request.budget.text);
}

/// The one recorded file that `typed` names, in full or by the end of its path.
std::uint32_t file_named(const Requirements& requirements, const Build& build,
                         const fs::path& typed) {
  const std::string whole = build.portable(fs::absolute(typed).lexically_normal().string());
  const std::string ending = "/" + typed.lexically_normal().string();
  std::vector<std::string> candidates;
  std::uint32_t found = 0;
  for (std::uint32_t file = 0; file < requirements.files.size(); ++file) {
    const std::string& path = requirements.files[file];
    if (path == whole || shown_path(path) == ending.substr(1)) return file;
    if (!path.ends_with(ending)) continue;
    candidates.push_back(shown_path(path));
    found = file;
  }
  if (candidates.size() > 1) {
    throw UserError{ExitCode::usage,
                    fmt::format("{} could be {}", typed.string(), some_of(candidates)),
                    "give more of its path"};
  }
  if (candidates.size() == 1) return found;
  if (fs::exists(typed) || fs::exists(build.source_root / typed)) return requirements.files.size();
  throw UserError{ExitCode::usage, fmt::format("there is no source file {}", typed.string()),
                  "give its path from the source root"};
}

void explain_line(const ExplainOptions& options, const Suite& suite, Workspace& workspace,
                  const fs::path& path, std::uint32_t line) {
  const Requirements requirements = find_requirements(suite, workspace, Scope::all_sources);
  const std::uint32_t file = file_named(requirements, workspace.build(), path);
  const auto holder = std::ranges::find_if(requirements.groups, [&](const auto& group) {
    return std::ranges::any_of(
        group, [&](const SourceLine& place) { return place.file == file && place.line == line; });
  });
  const auto group = static_cast<std::uint32_t>(holder - requirements.groups.begin());
  std::vector<std::string> names;
  for (TestIndex test = 0; test < suite.tests.size(); ++test) {
    const std::vector<std::uint32_t>& covers = requirements.covers[test];
    if (std::ranges::binary_search(covers, group)) names.push_back(suite.tests[test].name);
  }
  if (options.json) return print_json({{"line", options.subject}, {"tests", names}});
  for (const std::string& name : names) fmt::print("{}\n", name);
  fmt::print("{} is reached by {}{}\n", options.subject, counted(names.size(), "test"),
             names.empty()
                 ? ": none executed it when last recorded, or it has no instructions of its own"
                 : "");
}

ExitCode explain(const ExplainOptions& options) {
  const Build build = options.build.read();
  Workspace workspace(build);
  const Suite suite = load_build_suite(workspace);
  const std::string& subject = options.subject;
  if (const auto tests = tests_named(suite, subject); !tests.empty()) {
    explain_tests(options, suite, workspace, tests);
    return ExitCode::success;
  }
  const std::size_t colon = subject.rfind(':');
  const std::uint32_t line = parse_number<std::uint32_t>(subject.substr(colon + 1)).value_or(0);
  if (colon == std::string::npos || line == 0) {
    throw UserError{ExitCode::usage, fmt::format("no test is called {}", subject),
                    "`paretest select --budget all` lists the tests; name a line as FILE:LINE"};
  }
  explain_line(options, suite, workspace, subject.substr(0, colon), line);
  return ExitCode::success;
}

}  // namespace

Command explain_command() {
  const auto options = std::make_shared<ExplainOptions>();
  Command command{"explain", "Say why a test is in or out, or which tests reach a line",
                  "Without a budget, tests are explained for a budget of affected.\n\n"
                  "Examples:\n"
                  "  paretest explain -B build Cart.Adds --budget 10%\n"
                  "  paretest explain -B build 'unit:Cart.*'\n"
                  "  paretest explain -B build src/cart.cpp:42",
                  build_options(options->build), [options] { return explain(*options); }};
  command.options.push_back({"subject", "TEST|FILE:LINE",
                             "A test's name, a pattern with * and ?, or a line", &options->subject,
                             true});
  command.add(plan_options(options->plan));
  command.options.push_back(json_option(options->json));
  return command;
}

}  // namespace paretest
