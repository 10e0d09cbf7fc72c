#include "ctest/preset.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

using Json = nlohmann::json;
using Presets = std::map<std::string, Json>;

/// Expands the macros that an included file's name may hold.
fs::path included_file(std::string name, const fs::path& folder, const fs::path& includer) {
  replace_all(name, "${sourceDir}", folder.string());
  replace_all(name, "${fileDir}", includer.parent_path().string());
  replace_all(name, "${hostSystemName}", "Linux");
  for (std::size_t at = 0; (at = name.find("$penv{")) != std::string::npos;) {
    const std::string variable = name.substr(at + 6, name.find('}', at) - at - 6);
    name.replace(at, variable.size() + 7, environment_value(variable.c_str()));
  }
  return includer.parent_path() / name;
}

// ctest has read these files already, so they are well formed and free of cycles.
void collect(Presets& presets, const fs::path& folder, const fs::path& file) {
  if (!fs::exists(file)) return;
  const Json root = Json::parse(read_file(file), nullptr, true, /*ignore_comments=*/true);
  for (const Json& preset : root.value("testPresets", Json::array())) {
    presets[preset.at("name")] = preset;
  }
  for (const Json& name : root.value("include", Json::array())) {
    collect(presets, folder, included_file(name, folder, file));
  }
}

/// A preset's own value for `field`, or else the first that it inherits.
Json inherited(const Presets& presets, const std::string& name, const char* field) {
  const auto found = presets.find(name);
  if (found == presets.end()) {
    throw UserError{ExitCode::setup, fmt::format("cannot find the test preset \"{}\"", name),
                    "start ctest from a shell in the folder of CMakePresets.json"};
  }
  const Json& preset = found->second;
  if (const Json::json_pointer path(field); preset.contains(path)) return preset.at(path);
  for (const Json& parent : preset.value("inherits", Json::array())) {
    if (Json value = inherited(presets, parent, field); !value.is_null()) return value;
  }
  return nullptr;
}

}  // namespace

bool has_presets(const fs::path& folder) {
  return fs::exists(folder / "CMakePresets.json") || fs::exists(folder / "CMakeUserPresets.json");
}

std::vector<std::string> preset_arguments(const fs::path& folder, const fs::path& file,
                                          const std::string& name) {
  Presets presets;
  if (file.empty()) {
    collect(presets, folder, folder / "CMakePresets.json");
    collect(presets, folder, folder / "CMakeUserPresets.json");
  } else {
    collect(presets, folder, folder / file);
  }
  const auto field = [&](const char* path) { return inherited(presets, name, path); };

  std::vector<std::string> arguments;
  const auto pass_on = [&](const char* option, const char* path) {
    const Json value = field(path);
    if (value.is_null()) return;
    arguments.push_back(
        fmt::format("{}={}", option, value.is_string() ? value.get<std::string>() : value.dump()));
  };
  pass_on("--parallel", "/execution/jobs");
  pass_on("--timeout", "/execution/timeout");
  pass_on("--no-tests", "/execution/noTestsAction");
  pass_on("--show-only", "/execution/showOnly");
  pass_on("--tests-information", "/filter/include/index");
  if (field("/execution/repeat/mode") == "until-fail") {
    pass_on("--repeat-until-fail", "/execution/repeat/count");
  }
  if (field("/output/quiet") == true) arguments.emplace_back("--quiet");
  if (!field("/execution/testPassthroughArguments").empty()) arguments.emplace_back("--");
  return arguments;
}

}  // namespace paretest
