// A build tool changes folder before it starts ctest, but /proc still has the environment that the
// tool itself was started with, and in that the PWD of the user's shell.

#include "ctest/caller.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "support/text.h"

namespace paretest {
namespace {

constexpr std::array<std::string_view, 5> build_tools = {"cmake", "gmake", "make", "ninja",
                                                         "ninja-build"};

/// The pieces of one of a process's files in /proc. None if the process is hidden or gone.
std::vector<std::string> entries_of(pid_t process, std::string_view file, char separator) {
  std::ifstream stream(fmt::format("/proc/{}/{}", process, file));
  std::vector<std::string> entries;
  for (std::string entry; std::getline(stream, entry, separator);) entries.push_back(entry);
  return entries;
}

std::string value_in(const std::vector<std::string>& entries, std::string_view prefix) {
  for (const std::string& entry : entries) {
    if (entry.starts_with(prefix)) return entry.substr(prefix.size());
  }
  return {};
}

pid_t parent_of(pid_t process) {
  return std::atoi(value_in(entries_of(process, "status", '\n'), "PPid:").c_str());
}

bool is_build_tool(pid_t process) {
  return std::ranges::count(build_tools, value_in(entries_of(process, "comm", '\n'), "")) > 0;
}

}  // namespace

fs::path folder_of_setting(const char* variable, const Invocation& invocation) {
  const std::string prefix = fmt::format("{}=", variable);
  const std::string value = environment_value(variable);
  fs::path folder = invocation.typed_folder;
  if (value.empty() || value.starts_with('/')) return folder;
  for (pid_t process = parent_of(getppid());; process = parent_of(process)) {
    // A tool can run its commands through a shell.
    if (!is_build_tool(process)) process = parent_of(process);
    if (!is_build_tool(process)) return folder;
    const std::vector<std::string> environment = entries_of(process, "environ", '\0');
    const bool hands_it_on = value_in(environment, prefix) == value ||
                             value_in(entries_of(process, "cmdline", '\0'), prefix) == value;
    const fs::path started_in = value_in(environment, "PWD=");
    if (!hands_it_on || !started_in.is_absolute()) return folder;
    folder = started_in;
  }
}

}  // namespace paretest
