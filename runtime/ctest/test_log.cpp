// An entry of LastTest.log, for each repetition of each test:
//   3/9 Testing: NAME
//   3/9 Test: NAME
//   ...
//   Output:
//   -------
//   OUTPUT<end of output>
//   Test time =   0.01 sec
//   -------
//   Test Passed.          or "Test Failed.", or "Test Pass Reason:" or "Test Fail Reason:" and text
//   "NAME" end time: ...
// The output is anything at all, even another ctest's log, so an entry is read from its two ends.
// A name can span lines, as when it shows a test's parameter.

#include "ctest/test_log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ranges>
#include <set>

#include "support/text.h"

namespace paretest {
namespace {

constexpr std::size_t kept_output = 1500;
constexpr std::size_t none = std::string_view::npos;

std::string_view after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == none ? std::string_view() : text.substr(at + mark.size());
}

std::size_t leading_number(std::string_view text) {
  std::size_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// Where the end time of the entry that `log` is in stands, past any like entries in its output.
std::size_t entry_end(std::string_view log, const std::string& name) {
  const std::string opening = fmt::format("\n\"{}\" start time: ", name);
  const std::string closing = fmt::format("\n\"{}\" end time: ", name);
  std::size_t end = log.find(closing);
  for (std::size_t start = log.find(opening); end != none; end = log.find(closing, end + 1)) {
    start = log.substr(0, end).find(opening, start + 1);
    if (start == none) break;
  }
  return end;
}

/// Reads an entry from after its first line up to its end time.
bool read_entry(std::string_view entry, Attempt& attempt) {
  constexpr std::string_view output_end = "<end of output>\nTest time =";
  const std::size_t end = entry.rfind(output_end);
  if (end == none) return false;
  const std::string_view trailer = entry.substr(end + output_end.size());
  const double seconds = std::atof(std::string(trailer.substr(0, 16)).c_str());
  attempt.wall_us = seconds > 0 && seconds < 1e9 ? static_cast<Microseconds>(seconds * 1e6) : 0;
  const std::string_view verdict = after(trailer, "-\n");
  attempt.verdict = verdict.starts_with("Test Pass") ? AttemptEnd::passed : AttemptEnd::failed;
  if (after(entry, "\nCommand: ").starts_with("\"\"\n")) attempt.verdict = AttemptEnd::not_run;
  if (attempt.verdict == AttemptEnd::passed) return true;
  const std::string_view output = after(after(entry.substr(0, end), "\nOutput:\n"), "\n");
  attempt.output = output.substr(output.size() - std::min(output.size(), kept_output));
  attempt.output += after(verdict, " Reason:\n").substr(0, kept_output);
  return true;
}

}  // namespace

std::vector<Attempt> parse_test_log(std::string_view log) {
  constexpr std::string_view heading = " Testing: ";
  std::vector<Attempt> attempts;
  for (std::size_t at = 0; (at = log.find(heading)) != none;) {
    const std::size_t line = log.substr(0, at).rfind('\n') + 1;
    Attempt attempt{.number = leading_number(log.substr(line))};
    const std::string next_line = fmt::format("\n{} Test: ", log.substr(line, at - line));
    log.remove_prefix(at + heading.size());
    attempt.name = log.substr(0, log.find(next_line));
    const std::size_t end = entry_end(log, attempt.name);
    if (end == none) break;
    if (read_entry(log.substr(0, end), attempt)) attempts.push_back(std::move(attempt));
    log.remove_prefix(end);
  }
  return attempts;
}

std::vector<Attempt> abandoned_attempts(const fs::path& test_folder, fs::file_time_type since) {
  std::error_code absent;
  for (const auto& file : fs::directory_iterator(test_folder / "Testing/Temporary", absent)) {
    if (glob_matches("LastTest*.log.tmp*", file.path().filename().native()) &&
        file.last_write_time() >= since) {
      return parse_test_log(read_file(file));
    }
  }
  return {};
}

ParentLogs::ParentLogs(fs::file_time_type since) : since_(since) {
  std::error_code closed;
  for (const fs::path& link : fs::directory_iterator(fmt::format("/proc/{}/fd", getppid()))) {
    const fs::path file = fs::read_symlink(link, closed);
    const std::string name = file.filename();
    if (glob_matches("LastTest.log*", name) || glob_matches("LastTest_*.log*", name)) {
      descriptor_ = link;
      file_ = file;
    }
  }
}

fs::path ParentLogs::list_file(std::string_view kind) const {
  // A dashboard run adds its tag: LastTest_TAG.log.tmp goes with LastTestsFailed_TAG.log.
  const std::string name = file_.filename();
  const std::string_view tag = after(std::string_view(name).substr(0, name.find(".log")), "Test");
  return file_.parent_path() / fmt::format("LastTests{}{}.log", kind, tag);
}

std::vector<Attempt> ParentLogs::read_list(std::string_view kind) const {
  std::vector<Attempt> listed;
  std::error_code absent;
  if (fs::last_write_time(list_file(kind), absent) < since_ || absent) return listed;
  const std::string text = read_file(list_file(kind));
  for (const auto piece : std::views::split(text.substr(0, text.rfind('\n')), '\n')) {
    const std::string_view line(piece);
    const std::size_t number = leading_number(line);
    if (line.starts_with(fmt::format("{}:", number))) {
      listed.push_back({std::string(after(line, ":")), number});
    } else if (!listed.empty()) {
      listed.back().name.append("\n").append(line);
    }
  }
  return listed;
}

std::vector<Attempt> ParentLogs::attempts() const {
  if (descriptor_.empty()) return {};
  std::vector<Attempt> attempts = parse_test_log(read_file(descriptor_));
  // The lists tell of each test's last attempt, and nothing is repeated once it could not run.
  const auto correct = [&](std::string_view kind, AttemptEnd verdict) {
    std::set<std::pair<std::size_t, std::string>> listed;
    for (Attempt& entry : read_list(kind)) listed.emplace(entry.number, std::move(entry.name));
    for (auto last = attempts.rbegin(); last != attempts.rend() && !listed.empty(); ++last) {
      if (listed.erase({last->number, last->name}) != 0 && last->verdict == AttemptEnd::passed) {
        last->verdict = verdict;
      }
    }
  };
  correct("Failed", AttemptEnd::not_run);
  correct("Disabled", AttemptEnd::skipped);
  return attempts;
}

void ParentLogs::renumber_failures(
    const std::function<std::vector<std::size_t>(const std::string&)>& numbers_of) const {
  if (descriptor_.empty()) return;
  std::set<std::pair<std::size_t, std::string>> failures;
  for (const Attempt& failure : read_list("Failed")) {
    for (const std::size_t number : numbers_of(failure.name))
      failures.emplace(number, failure.name);
  }
  std::string text;
  for (const auto& [number, name] : failures) text += fmt::format("{}:{}\n", number, name);
  if (!text.empty()) write_file(list_file("Failed"), text);
}

}  // namespace paretest
