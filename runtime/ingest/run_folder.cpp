#include "ingest/run_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "ctest/cost_data.h"
#include "ingest/ingest.h"
#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

// While the history cannot be written, this many runs wait for it.
constexpr std::size_t most_waiting_runs = 5;

std::string recover(const RunFolder& folder, bool owns_log) {
  const std::optional<Ticket> ticket = read_ticket(folder.path());
  if (!ticket) return {};
  std::optional<Verdicts> verdicts = read_verdicts(folder.path());
  if (!verdicts) {
    verdicts.emplace();
    if (owns_log) {
      verdicts->attempts = abandoned_attempts(ticket->test_folder, ticket_time(folder.path()));
      restore_cost_data(ticket->test_folder, folder.path());
    }
    write_verdicts(folder.path(), *verdicts);
  }
  const Build build = read_build(folder.build_root(), ticket->build_type);
  const std::size_t tests = ingest(folder.path(), *ticket, *verdicts, build).run.tests_run;
  if (tests == 0) return {};
  return fmt::format("recovered {} from a run that had not been stored", counted(tests, "test"));
}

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
  std::sort(folders.begin(), folders.end(),
            [](const RunFolder& one, const RunFolder& other) { return one.path_ < other.path_; });
  return folders;
}

bool RunFolder::in_use() const {
  const std::string name = path_.filename();
  const std::string pid = name.substr(name.find('-') + 1);
  std::error_code ended;
  const std::string program = fs::read_symlink(fs::path("/proc") / pid / "exe", ended).filename();
  // Process ids are reused, and in a container the same one comes up each time.
  return ended == std::errc::permission_denied ||
         (program.starts_with("ctest") && pid != std::to_string(getppid()));
}

void RunFolder::remove() const {
  std::error_code left_for_next_time;
  fs::remove_all(path_, left_for_next_time);
}

void RunFolder::discard() const {
  // Files that are old enough to have reached the disk can take milliseconds each to delete.
  constexpr Microseconds still_in_memory_us = 20'000'000;
  const pid_t child = now_us() - started_us() < still_in_memory_us ? -1 : fork();
  if (child > 0) return;
  if (child < 0) return remove();
  closefrom(0);
  remove();
  _exit(0);
}

std::vector<std::string> recover_runs(const RunFolder& current) {
  std::vector<std::string> messages;
  const std::vector<RunFolder> folders = current.others();
  const bool alone = std::none_of(folders.begin(), folders.end(), std::mem_fn(&RunFolder::in_use));
  for (std::size_t index = 0; index < folders.size(); ++index) {
    if (folders[index].in_use()) continue;
    const std::size_t newer = folders.size() - 1 - index;
    try {
      std::string message = recover(folders[index], alone && newer == 0);
      if (!message.empty()) messages.push_back(std::move(message));
    } catch (const std::exception&) {
      // This run will meet the same trouble, and report it.
      if (newer < most_waiting_runs) continue;
    }
    folders[index].remove();
  }
  return messages;
}

}  // namespace paretest
