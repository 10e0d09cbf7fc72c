#include "ctest/listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>
#include <span>
#include <unordered_set>

#include "ctest/plan_script.h"
#include "support/process.h"
#include "support/user_error.h"

namespace paretest {
namespace {

using Json = nlohmann::json;

/// Takes in a property that only affects when a test runs, if this is one.
bool read_scheduling(Launch& launch, const std::string& name, const Json& value) {
  if (name == "COST") {
    launch.has_cost = true;
  } else if (name == "DEPENDS") {
    value.get_to(launch.depends);
  } else if (name == "DISABLED") {
    launch.wanted = false;
  } else if (name == "PROCESSORS") {
    launch.processors = static_cast<int>(std::clamp(value.get<double>(), 1.0, 1e6));
  } else if (name == "RESOURCE_LOCK") {
    value.get_to(launch.locks);
  } else if (name == "RUN_SERIAL") {
    launch.run_serial = true;
  } else {
    return name == "LABELS" || name == "DEF_SOURCE_LINE" || name == "ATTACHED_FILES" ||
           name == "ATTACHED_FILES_ON_FAIL";
  }
  return true;
}

void read_property(Launch& launch, const std::string& name, const Json& value) {
  if (read_scheduling(launch, name, value)) return;
  launch.properties.append(name).append(value.dump());
  if (name == "WORKING_DIRECTORY") launch.folder = value.get<std::string>();
  if (name == "ENVIRONMENT") value.get_to(launch.environment);
  if (name == "ENVIRONMENT_MODIFICATION") value.get_to(launch.environment_modification);
  if (name == "REQUIRED_FILES") value.get_to(launch.required_files);
  if (name == "FIXTURES_REQUIRED") value.get_to(launch.fixtures_required);
  if (name == "FIXTURES_SETUP") value.get_to(launch.fixtures_setup);
  if (name == "FIXTURES_CLEANUP") value.get_to(launch.fixtures_cleanup);
  if (name == "TIMEOUT") {
    launch.timeout_us = static_cast<Microseconds>(std::clamp(value.get<double>(), 0.0, 1e9) * 1e6);
  }
  if (name == "WILL_FAIL" || name == "PASS_REGULAR_EXPRESSION") launch.own_verdict = true;
}

/// Makes a ctest that starts in `scratch` find the tests of `folders`, and leave their logs alone.
void enter_folders(const fs::path& scratch, std::span<const fs::path> folders) {
  std::string tests;
  // CTEST_CUSTOM_TESTS_IGNORE takes tests out of the list, and so renumbers the others.
  std::string custom;
  for (const fs::path& folder : folders) {
    tests += fmt::format("subdirs({})\n", cmake_quoted(folder.string()));
    custom += fmt::format("include({} OPTIONAL)\n",
                          cmake_quoted((folder / "CTestCustom.cmake").string()));
  }
  write_file(scratch / "CTestTestfile.cmake", tests);
  write_file(scratch / "CTestCustom.cmake", custom);
}

std::vector<Launch> ask_ctest(const fs::path& ctest, const std::string& build_type,
                              const fs::path& folder, const std::vector<std::string>& options) {
  Process process{{ctest, "--show-only=json-v1"}, folder, {"PARETEST_LISTING=1"}};
  process.command.append_range(options);
  if (!build_type.empty()) process.command.insert(process.command.end(), {"-C", build_type});
  const ProcessResult result = run_process(process);
  if (!result.succeeded) {
    throw UserError{ExitCode::setup,
                    fmt::format("{} cannot list the tests: {}", ctest.string(), result.errors),
                    "build the project, and check that `ctest -N` works"};
  }
  return parse_listing(result.output);
}

}  // namespace

std::vector<Launch> parse_listing(std::string_view output) {
  // A project's test scripts can print messages ahead of the listing.
  if (const std::size_t start = output.find("\n{\n"); !output.starts_with('{')) {
    output.remove_prefix(start == std::string_view::npos ? 0 : start);
  }
  const Json listing = Json::parse(output);
  std::vector<Launch> launches;
  for (const Json& test : listing.at("tests")) {
    Launch& launch = launches.emplace_back();
    test.at("name").get_to(launch.name);
    if (test.contains("command")) test.at("command").get_to(launch.command);
    if (!test.contains("properties")) continue;
    for (const Json& property : test.at("properties")) {
      read_property(launch, property.at("name").get_ref<const std::string&>(),
                    property.at("value"));
    }
  }
  return launches;
}

std::vector<Launch> list_launches(const Invocation& invocation, const std::string& build_type,
                                  const fs::path& scratch) {
  enter_folders(scratch, {&invocation.test_folder, 1});
  std::future<std::vector<Launch>> filtered;
  if (!invocation.filters.empty()) {
    filtered = std::async(std::launch::async, [&] {
      const fs::path folder = scratch / "filtered";
      fs::create_directory(folder);
      fs::copy_file(scratch / "CTestTestfile.cmake", folder / "CTestTestfile.cmake");
      std::vector<std::string> options = invocation.filters;
      for (std::size_t index = 0; index < options.size(); index += 2) {
        if (options[index].ends_with("-from-file")) {
          options[index + 1] = invocation.test_folder / options[index + 1];
        }
      }
      options.insert(options.end(), {"--test-dir", folder});
      return ask_ctest(invocation.ctest, build_type, invocation.typed_folder, options);
    });
  }
  std::vector<Launch> launches = ask_ctest(invocation.ctest, build_type, scratch, {});
  if (filtered.valid()) {
    std::unordered_set<std::string> names;
    for (Launch& launch : filtered.get()) names.insert(std::move(launch.name));
    for (Launch& launch : launches) launch.wanted = launch.wanted && names.contains(launch.name);
  }
  return launches;
}

std::vector<Launch> list_all_launches(const Build& build, const fs::path& scratch) {
  enter_folders(scratch, build.test_folders);
  return ask_ctest(build.ctest, build.build_type, scratch, {});
}

}  // namespace paretest
