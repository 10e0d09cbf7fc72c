#include "planning/identity.h"

#include <fmt/core.h>

#include <unordered_map>

#include "spool/case_plan.h"
#include "support/text.h"

namespace paretest {
namespace {

constexpr std::string_view filter_option = "--gtest_filter=";

/// Finds the GoogleTest target at a path. Thousands of launches can share one.
class TestTargets {
 public:
  explicit TestTargets(const Build& build) : build_(build) {}

  const Target* at(const fs::path& path) {
    const auto [entry, added] = targets_.try_emplace(path.native());
    if (added) {
      std::error_code absent;
      const Target* target = build_.target_at(fs::canonical(path, absent));
      if (target != nullptr && target->is_test) entry->second = target;
    }
    return entry->second;
  }

 private:
  const Build& build_;
  std::unordered_map<std::string, const Target*> targets_;
};

std::string filter_of(const Launch& launch) {
  std::string filter;
  for (const std::string& argument : launch.command) {
    if (argument.starts_with(filter_option)) filter = argument.substr(filter_option.size());
  }
  return filter;
}

Identity identify_alone(const Launch& launch, Workspace& workspace, TestTargets& targets) {
  const Build& build = workspace.build();
  Identity identity{.key = digest_of(launch.name),
                    .command = digest_of(build.portable(launch.properties))};
  // ctest fails a test that lacks one of these.
  const auto add_presence = [&](const fs::path& path) {
    const std::string portable = build.portable(path.native());
    identity.command =
        combine(identity.command, workspace.input_digest(InputKind::presence, portable));
  };
  add_presence(launch.folder);
  for (const std::string& file : launch.required_files) add_presence(launch.folder / file);
  const Target* target = launch.command.empty() ? nullptr : targets.at(launch.command[0]);
  for (const std::string& argument : launch.command) {
    identity.command = digest_of(build.portable(argument), identity.command);
    if (target != nullptr) continue;  // The recorder sees what a GoogleTest program reads.
    const fs::path file = (launch.folder / argument).lexically_normal();
    const std::string portable = build.portable(file.native());
    std::error_code absent;
    if (portable != file.native() && fs::is_regular_file(file, absent) &&
        targets.at(file) == nullptr) {
      const bool built = build.target_at(fs::canonical(file, absent)) != nullptr;
      const InputKind kind = built ? InputKind::program : InputKind::file;
      identity.command = combine(identity.command, workspace.input_digest(kind, portable));
    }
  }
  if (target == nullptr) return identity;

  const std::string filter = filter_of(launch);
  identity.executable = target->name;
  identity.key = digest_of(filter, digest_of(target->name));
  identity.tag = command_tag(launch.command);
  if (!filter.empty() && filter.find_first_of("*?:-") == std::string::npos) {
    identity.only_test = test_name(target->name, filter);
  }
  return identity;
}

}  // namespace

std::vector<Identity> identify(std::span<const Launch> launches, Workspace& workspace) {
  TestTargets targets(workspace.build());
  std::vector<Identity> identities;
  std::unordered_map<Digest, int> key_uses;
  std::unordered_map<std::uint64_t, int> tag_uses;
  std::unordered_map<std::string_view, int> name_uses;
  for (const Launch& launch : launches) {
    const Identity& identity = identities.emplace_back(identify_alone(launch, workspace, targets));
    ++key_uses[identity.key];
    ++tag_uses[identity.tag];
    ++name_uses[launch.name];
  }

  std::unordered_map<Digest, int> twins;
  for (std::size_t index = 0; index < launches.size(); ++index) {
    const std::string& name = launches[index].name;
    Identity& identity = identities[index];
    if (key_uses[identity.key] > 1) {
      identity.key = digest_of(name, identity.key);
      identity.key = combine(identity.key, twins[identity.key]++);
    }
    identity.needs_tagging = identity.executable.empty() || tag_uses[identity.tag] > 1;
    // ctest sets properties by name, so launches of one name cannot be given different tags.
    if (identity.needs_tagging) identity.tag = name_uses[name] == 1 ? identity.key : 0;
  }
  return identities;
}

std::string test_name(std::string_view executable, std::string_view case_name) {
  return fmt::format("{}:{}", executable, case_name);
}

std::string_view case_name(std::string_view test_name) {
  return test_name.substr(test_name.find(':') + 1);
}

bool matches_test(std::string_view pattern, std::string_view test, std::string_view launch) {
  return glob_matches(pattern, test) || glob_matches(pattern, launch) ||
         (test != launch && glob_matches(pattern, case_name(test)));
}

std::vector<Digest> digest_declared_inputs(Workspace& workspace) {
  std::vector<Digest> digests;
  for (const DeclaredInput& input : workspace.build().inputs) {
    const std::string path = workspace.build().portable(input.path.native());
    digests.push_back(digest_of(path, workspace.input_digest(InputKind::tree, path)));
  }
  return digests;
}

Digest declared_inputs_of(std::string_view test, std::string_view launch, const Build& build,
                          std::span<const Digest> digests) {
  Digest sum = 0;
  for (std::size_t index = 0; index < std::min(digests.size(), build.inputs.size()); ++index) {
    if (matches_test(build.inputs[index].tests, test, launch)) sum += digests[index];
  }
  return sum;
}

Digest listing_digest(const ProgramVersion& program, Digest command) {
  return combine(program.digest, command);
}

}  // namespace paretest
