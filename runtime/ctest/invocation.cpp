#include "ctest/invocation.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <initializer_list>

#include "ctest/preset.h"
#include "support/text.h"

namespace paretest {
namespace {

constexpr int unbounded_jobs = 1024;

bool is_any(std::string_view option, std::initializer_list<std::string_view> spellings) {
  return std::ranges::contains(spellings, option);
}

bool is_filter(std::string_view option) {
  return is_any(
      option, {"-R", "--tests-regex", "-E", "--exclude-regex", "-L", "--label-regex", "-LE",
               "--label-exclude", "-FA", "--fixture-exclude-any", "-FS", "--fixture-exclude-setup",
               "-FC", "--fixture-exclude-cleanup", "--tests-from-file", "--exclude-from-file"});
}

int jobs_from(const std::string& level) {
  if (level.empty()) return std::max(2, core_count());
  const int jobs = std::atoi(level.c_str());
  return jobs > 0 ? std::min(jobs, unbounded_jobs) : unbounded_jobs;
}

struct Argument {
  std::string option;
  std::string value;  ///< What is joined to it, or else the next word unless that is an option.
};

/// "-j8", "-j 8", "--parallel=8" and "-Rname" all become an option and a value.
std::vector<Argument> split_options(std::span<const std::string> words) {
  std::vector<Argument> arguments;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    const std::size_t equals = word.find('=');
    const bool has_next = index + 1 < words.size();
    if (is_filter(word) && has_next) {
      arguments.push_back({word, words[++index]});
    } else if (equals != std::string::npos &&
               (word.starts_with("--") || is_filter(word.substr(0, equals)))) {
      arguments.push_back({word.substr(0, equals), word.substr(equals + 1)});
    } else if (word.size() > 2 && is_any(word.substr(0, 2), {"-j", "-R", "-E", "-L", "-I", "-S"})) {
      arguments.push_back({word.substr(0, 2), word.substr(word[2] == '=' ? 3 : 2)});
    } else {
      const bool takes_next = has_next && !words[index + 1].starts_with('-');
      arguments.push_back({word, takes_next ? words[++index] : ""});
    }
  }
  return arguments;
}

void apply(Invocation& invocation, const Argument& argument) {
  const auto& [option, value] = argument;
  if (is_filter(option) || is_any(option, {"--preset", "--presets-file"})) {
    invocation.filters.insert(invocation.filters.end(), {option, value});
  } else if (is_any(option, {"-j", "--parallel"})) {
    invocation.jobs = jobs_from(value);
  } else if (option == "--repeat-until-fail" ||
             (option == "--repeat" && value.starts_with("until-fail:"))) {
    invocation.repeats = std::max(1, std::atoi(value.substr(value.find(':') + 1).c_str()));
  } else if (option == "--timeout") {
    invocation.timeout_us = static_cast<Microseconds>(std::atof(value.c_str()) * 1e6);
  } else if (option == "--no-tests") {
    invocation.needs_a_test = value == "error";
  } else if (is_any(option, {"-Q", "--quiet"})) {
    invocation.quiet = true;
  } else if (is_any(option, {"-N", "--show-only", "--print-labels"})) {
    invocation.runs_no_tests = true;
  } else if (option == "--") {
    invocation.alters_commands = true;
  } else if (is_any(option, {"-I", "--tests-information", "--rerun-failed", "-F", "-S", "--script",
                             "--script-new-process", "--out-of-date"})) {
    invocation.overrides_budget = option;
  }
}

/// Where a ctest was started that has since moved to `test_dir`. Only a shell keeps PWD up to date.
fs::path started_in(const fs::path& test_dir) {
  const fs::path here = fs::current_path();
  const auto leads_here = [&](const fs::path& folder) {
    std::error_code absent;
    return folder.is_absolute() && fs::equivalent(folder / test_dir, here, absent);
  };
  fs::path shell_folder = environment_value("PWD");
  if (test_dir.is_absolute() || leads_here(shell_folder)) return shell_folder;
  fs::path folder = here;
  while (folder.has_relative_path() && !leads_here(folder)) folder = folder.parent_path();
  return leads_here(folder) ? folder : shell_folder;
}

}  // namespace

Invocation parse_invocation(std::span<const std::string> arguments, const fs::path& source_root) {
  Invocation invocation{.test_folder = fs::current_path(), .typed_folder = fs::current_path()};
  if (const std::string level = environment_value("CTEST_PARALLEL_LEVEL"); !level.empty()) {
    invocation.jobs = jobs_from(level);
  }
  invocation.needs_a_test = environment_value("CTEST_NO_TESTS_ACTION") == "error";

  const std::vector<Argument> typed = split_options(arguments);
  std::string preset;
  fs::path presets_file;
  for (const auto& [option, value] : typed) {
    if (option == "--preset") preset = value;
    if (option == "--presets-file") presets_file = value;
    if (option == "--preset") invocation.typed_folder = environment_value("PWD");
    if (option == "--test-dir" || option == "--build-dir") {
      invocation.typed_folder = started_in(value);
    }
  }
  if (!preset.empty()) {
    // A project's presets are in its source root.
    if (presets_file.empty() && has_presets(source_root)) invocation.typed_folder = source_root;
    const auto implied = preset_arguments(invocation.typed_folder, presets_file, preset);
    for (const Argument& argument : split_options(implied)) apply(invocation, argument);
  }
  for (const Argument& argument : typed) apply(invocation, argument);
  return invocation;
}

Invocation parent_invocation(const fs::path& source_root) {
  const fs::path parent = fmt::format("/proc/{}", getppid());
  const std::string command = read_file(parent / "cmdline");
  const std::vector<std::string_view> words = split(command, '\0');
  Invocation invocation =
      parse_invocation(std::vector<std::string>(words.begin() + 1, words.end()), source_root);
  invocation.ctest = fs::read_symlink(parent / "exe");
  return invocation;
}

}  // namespace paretest
