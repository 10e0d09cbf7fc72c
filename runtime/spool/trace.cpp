// Turns each log of a run folder into a Trace. plugin/spool_format.h defines the records.
//
// A log may end anywhere: its process can be killed, and the disk can fill. Whatever is then in
// doubt is marked unknown, since a recording that looks complete and is not could hide a failure.

#include "spool/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "spool/counter_file.h"
#include "spool/spool_cache.h"
#include "spool_format.h"
#include "support/bytes.h"
#include "support/sort_unique.h"
#include "support/user_error.h"

namespace paretest {
namespace {

using spool_format::PathUse;
using spool_format::Record;

constexpr std::string_view damaged_reason = "its recording is damaged";
constexpr std::string_view cut_short_reason = "it ended before its recording was complete";

/// Takes the next record off `log`. Gives nothing if it is cut short or damaged.
std::optional<std::string_view> take_record(std::string_view& log) {
  spool_format::Frame frame{};
  if (log.size() < sizeof frame) return {};
  std::memcpy(&frame, log.data(), sizeof frame);
  const std::string_view record = log.substr(sizeof frame, frame.size);
  const auto hash = spool_format::hash_bytes(record.data(), record.size());
  if (record.size() != frame.size || static_cast<std::uint32_t>(hash) != frame.checksum) return {};
  log.remove_prefix(sizeof frame + record.size());
  return record;
}

/// Drops empty and "." steps. ".." stays, since the step before it may be a link.
std::string tidy_path(std::string_view path) {
  std::string tidy;
  while (!path.empty()) {
    const std::string_view step = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), step.size() + 1));
    if (!step.empty() && step != ".") tidy.append("/").append(step);
  }
  return tidy.empty() ? "/" : tidy;
}

std::vector<std::string>& paths_for(Accesses& accesses, PathUse use) {
  switch (use) {
    case PathUse::read:
      return accesses.reads;
    case PathUse::list:
      return accesses.listed;
    case PathUse::probe:
      return accesses.probed;
    case PathUse::miss:
      return accesses.missing;
    case PathUse::write:
      return accesses.writes;
  }
  throw MalformedBytes("no such use of a path");
}

void sort_accesses(Activity& activity) {
  for (Accesses* accesses : {static_cast<Accesses*>(&activity), &activity.static_accesses}) {
    for (const PathUse use :
         {PathUse::read, PathUse::list, PathUse::probe, PathUse::miss, PathUse::write}) {
      sort_unique(paths_for(*accesses, use));
    }
    sort_unique(accesses->commands);
  }
}

void keep_first(std::string& kept, std::string_view text) {
  if (kept.empty()) kept = text;
}

void require(bool condition) {
  if (!condition) throw MalformedBytes("a record is out of place");
}

/// Bounded, so that sums and differences of times cannot overflow.
Microseconds read_time(ByteReader& fields) {
  const std::uint64_t time_us = fields.number();
  require(time_us < std::uint64_t{1} << 53);
  return static_cast<Microseconds>(time_us);
}

class LogReader {
 public:
  LogReader(const fs::path& log_path, SpoolCache& cache) : log_path_(log_path), cache_(cache) {}

  /// Gives nothing if the process never began its tests.
  std::optional<Trace> read(std::string_view log) && {
    try {
      while (const std::optional<std::string_view> record = take_record(log)) read_record(*record);
      if (!log.empty()) keep_first(outside_.unknown, damaged_reason);
    } catch (const MalformedBytes&) {
      keep_first(outside_.unknown, damaged_reason);
    }
    if (!began_tests_) return {};
    if (!exited_) read_left_counts();
    for (CaseTrace& test_case : trace_.cases) sort_accesses(test_case.activity);
    for (SuiteTrace& suite : trace_.suites) sort_accesses(suite.activity);
    sort_accesses(outside_);
    try {
      trace_.startup.push_back(cache_.shared(std::move(outside_)));
    } catch (const MalformedBytes&) {
      Activity damaged;
      damaged.unknown = damaged_reason;
      trace_.startup.push_back(cache_.shared(std::move(damaged)));
    }
    trace_.statics_booked = statics_booked_.value_or(false);
    return std::move(trace_);
  }

 private:
  struct Clocks {
    Microseconds wall_us = 0;
    Microseconds cpu_us = 0;
    Microseconds queued_us = 0;
  };

  Activity& activity() {
    if (in_case_) return trace_.cases.back().activity;
    return in_suite_ ? trace_.suites.back().activity : outside_;
  }

  Accesses& accesses(bool in_static) {
    return in_static ? activity().static_accesses : static_cast<Accesses&>(activity());
  }

  [[nodiscard]] std::optional<std::uint32_t> find_module(std::uint64_t key) const {
    const auto found = std::ranges::find(module_keys_, key);
    if (found == module_keys_.end()) return {};
    return static_cast<std::uint32_t>(found - module_keys_.begin());
  }

  void read_record(std::string_view record) {
    ByteReader fields(record);
    const auto kind = static_cast<Record>(fields.take(1).front());
    require((kind == Record::process) != has_process_);
    switch (kind) {
      case Record::process:
        require(fields.number() == spool_format::version);
        trace_.launch_tag = fields.word();
        trace_.started_us = read_time(fields);
        has_process_ = true;
        return;
      case Record::module:
        return read_module(fields);
      case Record::counts: {
        const std::uint64_t key = fields.word();
        const bool in_static = fields.number() != 0;
        return add_counts({key, in_static, std::string(fields.rest())});
      }
      case Record::counts_set:
        return read_counts_set(fields);
      case Record::path:
        return read_path(fields);
      case Record::command:
        return read_command(fields);
      case Record::unknown: {
        const auto scope = static_cast<spool_format::Scope>(fields.number());
        Activity& concerned = scope == spool_format::Scope::stretch ? activity() : outside_;
        return keep_first(concerned.unknown, fields.text());
      }
      case Record::statics:
        statics_booked_ = fields.number() != 0 && statics_booked_.value_or(true);
        return;
      case Record::message:
        return read_message(fields);
      default:
        return read_boundary(kind, fields);
    }
  }

  void read_module(ByteReader& fields) {
    const std::uint64_t key = fields.word();
    const bool instrumented = fields.number() != 0;
    const auto modified_ns = static_cast<std::int64_t>(fields.number());
    const std::string_view path = fields.text();
    if (find_module(key)) return;  // Each child that loads it reports it again.
    module_keys_.push_back(key);
    trace_.modules.push_back({cache_.resolved(path), instrumented, modified_ns});
  }

  void add_counts(LeftCounts counts) {
    const std::optional<std::uint32_t> module = find_module(counts.module_key);
    if (!module) return keep_first(outside_.unknown, spool_format::lost_data_reason);
    (counts.in_static ? activity().static_counts : activity().counts)
        .push_back({*module, std::move(counts.packed)});
  }

  void read_counts_set(ByteReader& fields) {
    const std::optional<std::uint32_t> module = find_module(fields.word());
    const bool in_static = fields.number() != 0;
    const std::uint64_t name = fields.word();
    auto set = module ? cache_.set(name, *module, in_static) : nullptr;
    if (!set) return keep_first(outside_.unknown, spool_format::lost_data_reason);
    if (!std::ranges::contains(trace_.startup, set)) {
      trace_.startup.push_back(std::move(set));
    }
  }

  void read_path(ByteReader& fields) {
    const auto use = static_cast<PathUse>(fields.number());
    const bool in_static = fields.number() != 0;
    std::string path = tidy_path(fields.rest());
    // Other cases can use a static without repeating this case's writes, so its reads all count.
    if (use != PathUse::write && !in_static && written_.contains(path)) return;
    if (use == PathUse::write) written_.insert(path);
    paths_for(accesses(in_static), use).push_back(std::move(path));
  }

  void read_command(ByteReader& fields) {
    const bool in_static = fields.number() != 0;
    std::vector<std::string> command;
    while (!fields.done()) command.emplace_back(fields.text());
    require(command.size() >= 2);
    if (command[1].starts_with('/')) command[1] = tidy_path(command[1]);
    accesses(in_static).commands.push_back(std::move(command));
  }

  void read_message(ByteReader& fields) {
    const bool is_failure = fields.number() != 0;
    std::string_view text = fields.text();
    const std::string_view file = fields.text();
    const std::uint64_t line = fields.number();
    while (text.ends_with('\n')) text.remove_suffix(1);  // Newer GoogleTests add one.
    if (is_failure && text.empty()) text = "Failed";
    if (!in_case_) {
      if (is_failure) keep_first(in_suite_ ? trace_.suites.back().failure : trace_.failure, text);
    } else if (!case_has_failure_) {
      case_has_failure_ = is_failure;
      trace_.cases.back().message = text;
      if (is_failure && !file.empty()) {
        trace_.cases.back().location = fmt::format("{}:{}", file, line);
      }
    }
  }

  void read_boundary(Record kind, ByteReader& fields) {
    const Clocks now{read_time(fields), read_time(fields), read_time(fields)};
    require(now.wall_us >= trace_.wall_us);
    switch (kind) {
      case Record::program_start:
        read_inventory(fields);
        break;
      case Record::suite_start:
        require(began_tests_ && !in_suite_);
        trace_.suites.emplace_back().name = fields.rest();
        in_suite_ = true;
        suite_has_case_ = false;
        booked_until_ = now;
        break;
      case Record::case_start:
        start_case(fields.rest(), now);
        break;
      case Record::case_end:
        end_case(static_cast<spool_format::Verdict>(fields.number()), now);
        break;
      case Record::suite_end:
        require(in_suite_ && !in_case_);
        book_to_suite(now);
        in_suite_ = false;
        break;
      case Record::program_end:
        require(began_tests_ && !in_suite_);
        trace_.finished = true;
        break;
      case Record::exit:
        exited_ = true;
        break;
      default:
        require(false);
    }
    trace_.wall_us = now.wall_us;
    trace_.cpu_us = now.cpu_us;
    trace_.queued_us = now.queued_us;
    written_.clear();
  }

  void book_to_suite(const Clocks& now) {
    const Microseconds wall_us = now.wall_us - booked_until_.wall_us;
    trace_.suites.back().wall_us += wall_us;
    trace_.suites.back().queued_us +=
        std::clamp<Microseconds>(now.queued_us - booked_until_.queued_us, 0, wall_us);
  }

  void read_inventory(ByteReader& fields) {
    require(!in_suite_);
    while (!fields.done()) trace_.inventory.emplace_back(fields.text());
    if (began_tests_) sort_unique(trace_.inventory);  // It called RUN_ALL_TESTS again.
    began_tests_ = true;
    trace_.finished = false;
  }

  /// A case's time runs from the end of the one before it: leaving it out saves that much.
  void start_case(std::string_view name, const Clocks& now) {
    require(in_suite_ && !in_case_);
    if (!suite_has_case_) {
      book_to_suite(now);
      booked_until_ = now;
    }
    CaseTrace& test_case = trace_.cases.emplace_back();
    test_case.name = name;
    test_case.suite = trace_.suites.size() - 1;
    in_case_ = suite_has_case_ = true;
    case_has_failure_ = false;
  }

  void end_case(spool_format::Verdict verdict, const Clocks& now) {
    using spool_format::Verdict;
    require(in_case_ && verdict <= Verdict::skipped);
    CaseTrace& test_case = trace_.cases.back();
    test_case.end = verdict == Verdict::passed   ? CaseEnd::passed
                    : verdict == Verdict::failed ? CaseEnd::failed
                                                 : CaseEnd::skipped;
    test_case.wall_us = now.wall_us - booked_until_.wall_us;
    test_case.cpu_us = std::max<Microseconds>(now.cpu_us - booked_until_.cpu_us, 0);
    test_case.queued_us =
        std::clamp<Microseconds>(now.queued_us - booked_until_.queued_us, 0, test_case.wall_us);
    booked_until_ = now;
    in_case_ = false;
  }

  void read_left_counts() {
    auto left =
        read_counter_file(fs::path(log_path_).replace_extension(spool_format::counter_file_suffix));
    if (!left) return keep_first(outside_.unknown, cut_short_reason);
    for (LeftCounts& counts : *left) add_counts(std::move(counts));
  }

  const fs::path& log_path_;
  SpoolCache& cache_;
  Trace trace_;
  Activity outside_;  ///< Outside all suites.
  std::vector<std::uint64_t> module_keys_;
  std::set<std::string> written_;  ///< In this stretch.
  std::optional<bool> statics_booked_;
  Clocks booked_until_;
  bool has_process_ = false;
  bool began_tests_ = false;
  bool in_suite_ = false;
  bool suite_has_case_ = false;
  bool in_case_ = false;
  bool case_has_failure_ = false;
  bool exited_ = false;
};

}  // namespace

std::vector<Trace> read_traces(const fs::path& run_folder) {
  SpoolCache cache(run_folder);
  std::vector<Trace> traces;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(run_folder, no_folder)) {
    if (!entry.path().native().ends_with(spool_format::log_suffix)) continue;
    try {
      std::optional<Trace> trace = LogReader(entry.path(), cache).read(read_file(entry.path()));
      if (trace) traces.push_back(std::move(*trace));
    } catch (const UserError&) {
      continue;  // Its launch is left with no recording, as if it had never written one.
    }
  }
  std::ranges::sort(traces, [](const Trace& left, const Trace& right) {
    return std::tie(left.started_us, left.launch_tag) <
           std::tie(right.started_us, right.launch_tag);
  });
  return traces;
}

}  // namespace paretest
