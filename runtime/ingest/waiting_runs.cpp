#include "ingest/waiting_runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "ctest/cost_data.h"
#include "ingest/ingest.h"
#include "ingest/run_lock.h"
#include "project/revision.h"
#include "support/user_error.h"

namespace paretest {
namespace {

// A folder that ends each attempt to store it, as by exhausting memory, must not stop every ctest.
constexpr std::size_t most_fatal_attempts = 3;

/// Counts the attempts at a folder that neither returned nor threw.
class AttemptMark {
 public:
  explicit AttemptMark(const RunFolder& folder) : file_(folder.path() / "attempts") {
    std::error_code unmarked;
    const std::string marks = fs::exists(file_, unmarked) ? read_file(file_) : "";
    if (marks.size() >= most_fatal_attempts) {
      throw std::runtime_error("Paretest was stopped each time that it tried");
    }
    write_file(file_, marks + "x");
  }
  AttemptMark(const AttemptMark&) = delete;
  AttemptMark& operator=(const AttemptMark&) = delete;
  ~AttemptMark() {
    std::error_code gone;
    fs::remove(file_, gone);
  }

 private:
  fs::path file_;
};

bool is_under_way(const RunFolder& folder) {
  return folder.has_local_ctest() || RunLock(folder.path()).is_held_by_another();
}

class Storer {
 public:
  void take(const RunFolder& folder) {
    const RunLock lock(folder.path());
    if (lock.is_held_by_another() || folder.has_local_ctest()) return;
    try {
      if (store(folder)) folder.remove();
    } catch (const std::exception& trouble) {
      warnings_.push_back(fmt::format(
          "warning: the run in {} cannot be stored: {}; delete that folder to give it up",
          folder.path().string(), trouble.what()));
    }
  }

  [[nodiscard]] std::vector<std::string> report(const fs::path& runs_folder) const {
    std::vector<std::string> lines = warnings_;
    if (tests_ > 0) {
      lines.push_back(fmt::format("recovered {} from {} that had not been stored",
                                  counted(tests_, "test"), counted(runs_, "run")));
    }
    for (const auto& [history, count] : held_up_) {
      lines.push_back(fmt::format("keeping {} in {} until {} can be written",
                                  counted(count, "earlier run"), runs_folder.string(), history));
    }
    return lines;
  }

 private:
  /// Returns whether nothing in the folder is needed any more.
  bool store(const RunFolder& folder) {
    if (folder.is_discarded() || !has_ticket(folder.path())) return true;
    const std::optional<Ticket> ticket = read_ticket(folder.path());
    if (!ticket) throw std::runtime_error("it is damaged, or from another version of Paretest");
    if (held_up_.contains(ticket->history)) {
      ++held_up_[ticket->history];
      return false;
    }
    const Verdicts verdicts = read_verdicts(folder.path()).value_or(Verdicts{});
    const Build build = read_build(folder.build_root(), ticket->build_type);
    const BuildAge age =
        build_stamp(build) == ticket->run.build_stamp ? BuildAge::as_tested : BuildAge::newer;
    const AttemptMark mark(folder);
    try {
      const std::size_t tests = ingest(folder.path(), *ticket, verdicts, build, age).run.tests_run;
      tests_ += tests;
      runs_ += tests > 0 ? 1 : 0;
      return true;
    } catch (const UserError& trouble) {
      if (trouble.code() != ExitCode::bad_history) throw;
      held_up_[ticket->history] = 1;
      return false;
    }
  }

  std::size_t tests_ = 0;
  std::size_t runs_ = 0;
  std::map<std::string, std::size_t> held_up_;  ///< How many runs wait for each history.
  std::vector<std::string> warnings_;
};

}  // namespace

void save_abandoned_verdicts(const RunFolder& current) try {
  // ctest's files are the last run's, unless they are shared with one that is under way.
  const std::vector<RunFolder> folders = current.others();
  if (folders.empty() || std::ranges::any_of(folders, is_under_way)) return;
  const fs::path& last = folders.back().path();
  const std::optional<Ticket> ticket = read_ticket(last);
  if (!ticket || read_verdicts(last)) return;
  write_verdicts(last, {abandoned_attempts(ticket->test_folder, ticket_time(last))});
  restore_cost_data(ticket->test_folder, last);
} catch (const std::exception&) {
  return;  // The run is then stored from its spool files alone.
}

std::vector<std::string> store_waiting_runs(const RunFolder& current) {
  Storer storer;
  for (const RunFolder& folder : current.others()) storer.take(folder);
  return storer.report(current.path().parent_path());
}

}  // namespace paretest
