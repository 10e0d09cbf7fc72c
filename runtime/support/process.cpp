#include "support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <future>

namespace paretest {
namespace {

/// Collects an output stream in memory. Unlike a pipe, it never blocks the writer.
class Capture {
 public:
  Capture() = default;
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::string text() const {
    return read_file(fmt::format("/proc/self/fd/{}", descriptor_));
  }

 private:
  int descriptor_ = memfd_create("paretest", MFD_CLOEXEC);
};

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const std::string& setting : settings) {
    const std::string prefix = setting.substr(0, setting.find('=')) + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    entries.push_back(setting);
  }
  return entries;
}

bool exits_cleanly(pid_t pid, int timeout_s) {
  // The child is reaped only afterwards, so that its id cannot be reused before the kill.
  const std::future<void> ended = std::async(std::launch::async, [pid] {
    siginfo_t info;
    TEMP_FAILURE_RETRY(waitid(P_PID, pid, &info, WEXITED | WNOWAIT));
  });
  if (ended.wait_for(std::chrono::seconds(timeout_s)) == std::future_status::timeout) {
    kill(pid, SIGKILL);
  }
  ended.wait();
  int status = 0;
  return waitpid(pid, &status, 0) == pid && status == 0;
}

}  // namespace

ProcessResult run_process(const Process& process) {
  const Capture output;
  const Capture errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  if (!process.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, process.folder.c_str());
  }
  const std::vector<std::string> environment = environment_with(process.environment);
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, process.command.at(0).c_str(), &actions, nullptr,
                   pointers_to(process.command).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return {.errors = std::strerror(error)};
  const bool succeeded = exits_cleanly(pid, process.timeout_s);
  return {succeeded, output.text(), errors.text()};
}

}  // namespace paretest
