#include "junit/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <pugixml.hpp>

#include "support/numbers.h"
#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr std::uintmax_t largest_file = 1'000'000'000;
constexpr double longest_test_s = 1e9;
constexpr std::size_t output_tail = 1000;

std::string_view attribute(pugi::xml_node node, const char* name) {
  return node.attribute(name).value();
}

/// Reads "2027-01-02T14:00:03", with an optional fraction and zone.
std::optional<Microseconds> parse_timestamp(std::string text) {
  std::ranges::replace(text, ' ', 'T');
  std::tm fields{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &fields);
  if (rest == nullptr) return std::nullopt;
  double fraction_s = 0;
  if (*rest == '.') {
    rest =
        std::from_chars(rest, text.data() + text.size(), fraction_s, std::chars_format::fixed).ptr;
  }
  std::time_t seconds = 0;
  if (*rest == '\0') {
    fields.tm_isdst = -1;
    seconds = std::mktime(&fields);
  } else {
    std::tm zone{};
    rest = strptime(rest, "%z", &zone);
    if (rest == nullptr || *rest != '\0') return std::nullopt;
    seconds = timegm(&fields) - zone.tm_gmtoff;
  }
  return seconds * 1'000'000 + std::llround(fraction_s * 1e6);
}

/// Moves a first line of "file:line" from the message to the location.
void take_location(JunitResult& result) {
  const std::size_t end = result.message.find('\n');
  std::string_view line = std::string_view(result.message).substr(0, end);
  if (line.ends_with(": Failure")) line.remove_suffix(9);
  const std::size_t colon = line.find_last_not_of("0123456789");
  if (colon == std::string_view::npos || line[colon] != ':' || colon + 1 == line.size() ||
      !line.contains('.') || line.contains(": ")) {
    return;
  }
  result.location = line;
  result.message.erase(0, end == std::string::npos ? end : end + 1);
}

/// The part of a CTest test's output that says why it failed.
std::string_view failing_part(std::string_view output) {
  const std::size_t mark = output.find(": Failure\n");
  if (mark == std::string_view::npos) {
    return output.substr(output.size() - std::min(output.size(), output_tail));
  }
  output.remove_prefix(output.rfind('\n', mark) + 1);
  return output.substr(0, output.find("\n[  FAILED  ]"));
}

/// The one case that a CTest test's output says GoogleTest was asked for, or empty.
std::string_view filtered_case(std::string_view output) {
  constexpr std::string_view note = "Note: Google Test filter = ";
  const std::size_t start = output.find(note);
  if (start == std::string_view::npos) return {};
  output.remove_prefix(start + note.size());
  const std::string_view filter = output.substr(0, output.find_first_of("\r\n\x1b["));
  return filter.find_first_of("*?:-") == std::string_view::npos ? filter : std::string_view();
}

class Reader {
 public:
  explicit Reader(const fs::path& path) : path_(path) {}

  JunitReport read(std::string_view xml) {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(xml.data(), xml.size());
    if (!parsed) {
      const auto line = 1 + std::ranges::count(xml.substr(0, parsed.offset), '\n');
      refuse(fmt::format("it is not well-formed XML at line {} ({})", line, parsed.description()));
    }
    const pugi::xml_node root = document.document_element();
    const std::string_view root_name = root.name();
    if (root_name != "testsuites" && root_name != "testsuite") {
      refuse(fmt::format("its root is <{}>, and not <testsuites> or <testsuite>", root_name));
    }
    if (root.next_sibling("testsuites") || root.next_sibling("testsuite")) {
      refuse("it holds several reports, one after another");
    }
    read_start(root);
    has_decimal_points_ =
        !root.select_node("descendant-or-self::*[contains(@time, '.')]").node().empty();
    pugi::xpath_node_set tests = root.select_nodes("descendant::testcase");
    tests.sort();
    for (const pugi::xpath_node& test : tests) read_test(test.node());
    for (const JunitResult& result : report_.results) {
      report_.uid = digest_of(result.message, digest_of(result.name, report_.uid));
      report_.uid = combine(combine(report_.uid, result.wall_us), static_cast<int>(result.outcome));
    }
    return std::move(report_);
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    throw UserError{ExitCode::bad_input, fmt::format("cannot import {}: {}", path_.string(), why),
                    "give whole files from ctest --output-junit or --gtest_output=xml; nothing "
                    "was imported"};
  }

  void read_start(pugi::xml_node root) {
    const std::string stamp =
        root.select_node("descendant-or-self::*[@timestamp != '']/@timestamp").attribute().value();
    if (stamp.empty()) return;
    report_.uid = digest_of(stamp);
    report_.started_us = parse_timestamp(stamp);
    if (!report_.started_us) refuse(fmt::format("\"{}\" is not an ISO 8601 timestamp", stamp));
  }

  [[nodiscard]] Microseconds read_time(pugi::xml_node test) const {
    std::string text(trimmed(attribute(test, "time")));
    if (text.empty()) return 0;
    // "1,234" is over twenty minutes in a file that has decimal points, and a second in another.
    const bool groups_thousands =
        glob_matches("*.*", text) || (has_decimal_points_ && glob_matches("*,???", text));
    replace_all(text, ",", groups_thousands ? "" : ".");
    const double seconds = parse_number<double>(text).value_or(-1);
    if (!(seconds >= 0 && seconds <= longest_test_s)) {
      refuse(fmt::format("the time of {} is \"{}\", and not a number of seconds",
                         attribute(test, "name"), attribute(test, "time")));
    }
    return std::llround(seconds * 1e6);
  }

  static void read_failure(pugi::xml_node failure, std::string_view output, JunitResult& result) {
    const std::string_view summary = attribute(failure, "message");
    std::string_view message = trimmed(failure.text().get());
    if (message.empty()) message = trimmed(failing_part(output));
    result.message = message.empty() ? summary : message;
    take_location(result);

    // Newer versions of CTest say how the test ended.
    constexpr std::array crashes = {"SEGFAULT",           "ILLEGAL",           "NUMERICAL",
                                    "Subprocess aborted", "Subprocess killed", "Bus error"};
    result.outcome = summary == "Timeout"                      ? Outcome::timed_out
                     : std::ranges::contains(crashes, summary) ? Outcome::crashed
                                                               : Outcome::failed;
  }

  void read_test(pugi::xml_node test) {
    const std::string_view name = attribute(test, "name");
    const std::string_view suite = attribute(test, "classname");
    const std::string_view status = attribute(test, "status");
    const std::string_view output = test.child("system-out").text().get();
    const pugi::xml_node failure = test.child(test.child("failure") ? "failure" : "error");
    const pugi::xml_node skipped = test.child("skipped");
    if (status == "disabled" || (status == "notrun" && !skipped)) return;

    JunitResult result{.wall_us = read_time(test)};
    if (failure || status == "fail") {
      read_failure(failure, output, result);
    } else if (skipped || attribute(test, "result") == "skipped") {
      const bool asked = status != "notrun" || attribute(skipped, "message").starts_with("SKIP_");
      result.outcome = asked ? Outcome::skipped : Outcome::not_run;
      if (!asked) result.message = attribute(skipped, "message");
    }
    if (name.empty()) return blame_suite(test.parent(), result);

    if (suite == name) {
      report_.repeats_are_retries = false;
      result.is_case = !filtered_case(output).empty();
      result.name = result.is_case ? filtered_case(output) : name;
    } else {
      result.is_case = attribute(test.root().first_child(), "name") == "AllTests";
      result.name = suite.empty() ? std::string(name) : fmt::format("{}.{}", suite, name);
    }
    for (const pugi::xml_node child : test.children()) {
      const std::string_view kind = child.name();
      if (kind != "flakyFailure" && kind != "flakyError") continue;
      read_failure(child, "", report_.results.emplace_back(result));
    }
    report_.results.push_back(std::move(result));
  }

  /// GoogleTest reports a failed SetUpTestSuite or environment as a nameless case after the others.
  void blame_suite(pugi::xml_node suite, const JunitResult& failure) {
    if (!is_failure(failure.outcome)) refuse("a <testcase> has no name");
    const std::string_view name = attribute(suite, "name");
    const std::string prefix = name == "NonTestSuiteFailure" ? "" : fmt::format("{}.", name);
    for (JunitResult& result : report_.results) {
      if (!result.name.starts_with(prefix) || is_failure(result.outcome)) continue;
      result.outcome = failure.outcome;
      result.message = failure.message;
      result.location = failure.location;
    }
  }

  const fs::path& path_;
  bool has_decimal_points_ = false;
  JunitReport report_;
};

}  // namespace

JunitReport parse_junit(std::string_view xml, const fs::path& path) {
  return Reader(path).read(xml);
}

JunitReport read_junit(const fs::path& path) {
  std::error_code unsized;
  if (const std::uintmax_t size = fs::file_size(path, unsized); !unsized && size > largest_file) {
    throw UserError{ExitCode::bad_input,
                    fmt::format("cannot import {}: it is over 1 GB", path.string()),
                    "write a report for each test program; nothing was imported"};
  }
  return parse_junit(read_file(path), path);
}

}  // namespace paretest
