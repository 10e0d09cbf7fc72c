// A build's manifest, paretest/build-<build type>.txt, has one fact on each line: a keyword and its
// fields, separated by tabs. The CMake module writes it.

#include "project/build.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>

#include "support/prefixes.h"
#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

/// The manifests of the innermost build around `folder`, by build type.
std::map<std::string, fs::path> find_manifests(const fs::path& folder) {
  std::map<std::string, fs::path> manifests;
  for (fs::path root = fs::weakly_canonical(fs::absolute(folder));; root = root.parent_path()) {
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(root / "paretest", absent)) {
      const std::string stem = file.stem();
      if (stem.starts_with("build-") && file.extension() == ".txt")
        manifests[stem.substr(6)] = file;
    }
    if (!manifests.empty()) return manifests;
    if (root == root.root_path() || fs::exists(root / "CMakeCache.txt", absent)) break;
  }
  throw UserError{ExitCode::setup,
                  fmt::format("{} is not a build folder that uses Paretest",
                              fs::absolute(folder).lexically_normal().string()),
                  "name the build folder with -B, or add include(Paretest) and configure again"};
}

fs::path choose_manifest(const fs::path& folder, const std::string& build_type) {
  const std::map<std::string, fs::path> manifests = find_manifests(folder);
  if (manifests.size() == 1) return manifests.begin()->second;
  std::vector<std::string> types;
  for (const auto& [type, file] : manifests) {
    if (strcasecmp(type.c_str(), build_type.c_str()) == 0) return file;
    types.push_back(type);
  }
  throw UserError{ExitCode::usage,
                  fmt::format("this build has several configurations: {}", fmt::join(types, ", ")),
                  "name one of them with -C"};
}

void read_fact(Build& build, std::string_view line) {
  std::vector<std::string_view> fields = split(line, '\t');
  fields.resize(std::max<std::size_t>(fields.size(), 5));
  const std::string_view keyword = fields[0];
  const std::string value(fields[1]);
  if (keyword == "source_root") build.source_root = value;
  if (keyword == "build_root") build.build_root = value;
  if (keyword == "build_type") build.build_type = value;
  if (keyword == "configuration") build.configuration = value;
  if (keyword == "ctest") build.ctest = value;
  if (keyword == "test_folder") build.test_folders.emplace_back(value);
  if (keyword == "history") build.history = value;
  if (keyword == "budget") build.budget = value;
  if (keyword == "why_uninstrumented") build.why_uninstrumented = value;
  if (keyword == "pin") build.pins.push_back(value);
  if (keyword == "input") build.inputs.push_back({value, fields[2]});
  if (keyword == "weight") build.weights.push_back({std::string(fields[2]), std::stoll(value)});
  if (keyword == "not_product") build.not_product.push_back(fs::path(value).lexically_normal());
  if (keyword == "target") {
    build.targets.push_back(
        {value, fs::weakly_canonical(fields[2]), fields[3] == "1", std::string(fields[4])});
  }
}

}  // namespace

const Target* Build::target_at(const fs::path& file) const {
  const auto found = std::ranges::find_if(
      targets, [&](const Target& target) { return target.file.native() == file.native(); });
  return found == targets.end() ? nullptr : &*found;
}

std::string Build::portable(std::string_view text) const {
  return root_marks_.portable(text);
}

fs::path Build::local(std::string_view portable_path) const {
  if (lies_in(portable_path, build_mark)) {
    return build_root.string().append(portable_path.substr(build_mark.size()));
  }
  if (lies_in(portable_path, source_mark)) {
    return source_root.string().append(portable_path.substr(source_mark.size()));
  }
  return portable_path;
}

bool Build::is_product_source(std::string_view portable_path) const {
  const bool in_source_build = source_root == build_root && lies_in(portable_path, build_mark);
  return (in_source_build || lies_in(portable_path, source_mark)) &&
         std::ranges::none_of(
             not_product, [&](const std::string& other) { return lies_in(portable_path, other); });
}

void Build::set_roots(const fs::path& source, const fs::path& build) {
  source_root = source;
  build_root = build;
  root_marks_ = RootMarks(source, build);
}

std::string shown_path(std::string_view portable_path) {
  const bool in_source = lies_in(portable_path, source_mark) && portable_path != source_mark;
  return std::string(portable_path.substr(in_source ? source_mark.size() + 1 : 0));
}

Build read_build(const fs::path& folder, const std::string& build_type) {
  const fs::path manifest = choose_manifest(folder, build_type);
  const std::string text = read_file(manifest);
  if (!text.starts_with("format\t1\n")) {
    throw UserError{ExitCode::setup,
                    fmt::format("{} is from another version of Paretest", manifest.string()),
                    "configure the build again"};
  }
  Build build;
  for (const std::string_view line : split(text, '\n')) read_fact(build, line);
  build.set_roots(build.source_root, build.build_root);
  if (build.test_folders.empty()) build.test_folders = {build.build_root};
  for (std::string& path : build.not_product) path = build.portable(path);
  if (std::string value = environment_value("PARETEST_BUDGET"); !value.empty()) {
    build.budget = std::move(value);
  }
  if (const std::string value = environment_value("PARETEST_DB"); !value.empty()) {
    build.history = value;
  }
  return build;
}

}  // namespace paretest
