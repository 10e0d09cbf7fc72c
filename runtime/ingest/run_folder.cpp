#include "ingest/run_folder.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "ingest/run_lock.h"
#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr const char* discarded_suffix = ".stored";

}  // namespace

RunFolder RunFolder::current() {
  const std::string path = environment_value("PARETEST_RUN_DIR");
  if (path.empty()) {
    throw UserError{ExitCode::usage, "this command is one of the hooks that ctest calls",
                    "run ctest instead"};
  }
  return RunFolder(path);
}

fs::path RunFolder::build_root() const {
  return path_.parent_path().parent_path().parent_path();
}

Microseconds RunFolder::started_us() const {
  return std::atoll(path_.filename().c_str());
}

std::vector<RunFolder> RunFolder::others() const {
  std::vector<RunFolder> folders;
  std::error_code absent;
  for (const fs::path& path : fs::directory_iterator(path_.parent_path(), absent)) {
    if (path != path_) folders.emplace_back(path);
  }
  std::ranges::sort(folders, [](const RunFolder& one, const RunFolder& other) {
    return one.path_ < other.path_;
  });
  return folders;
}

bool RunFolder::has_local_ctest() const {
  const std::string name = path_.filename();
  const std::string pid = name.substr(name.find('-') + 1);
  std::string program;
  std::ifstream(fs::path("/proc") / pid / "comm") >> program;
  // Process ids are reused, and in a container the same one comes up each time.
  return program.starts_with("ctest") && pid != std::to_string(getppid());
}

bool RunFolder::is_discarded() const {
  return path_.extension() == discarded_suffix;
}

void RunFolder::claim() const {
  RunLock(path_).hold_for(getppid());
  // A dashboard script can test several times under one name. An earlier run then waits as another.
  std::error_code absent;
  fs::rename(path_, path_.parent_path() / (std::to_string(now_us()) + "-0"), absent);
}

void RunFolder::remove() const {
  std::error_code left_for_next_time;
  fs::remove_all(path_, left_for_next_time);
}

void RunFolder::discard() const {
  const RunFolder stored(path_.native() + discarded_suffix);
  std::error_code in_the_way;
  fs::rename(path_, stored.path_, in_the_way);
  if (in_the_way) return remove();
  // Files that are old enough to have reached the disk can take milliseconds each to delete.
  constexpr Microseconds still_in_memory_us = 20'000'000;
  const pid_t child = now_us() - started_us() < still_in_memory_us ? -1 : fork();
  if (child > 0) return;
  if (child < 0) return stored.remove();
  closefrom(0);
  stored.remove();
  _exit(0);
}

}  // namespace paretest
