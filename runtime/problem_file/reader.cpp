#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "problem_file/json_cursor.h"
#include "problem_file/problem_file.h"
#include "support/sort_unique.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr std::int64_t max_file_bytes = std::int64_t{2} << 30;
constexpr std::int64_t max_tests = 5'000'000;
constexpr std::int64_t max_requirements = 50'000'000;
constexpr std::int64_t max_faults = 1'000'000;

/// Which of an object's known keys have been met.
class KeySet {
 public:
  /// False if `key` was met before.
  bool add(const std::string& key) {
    if (has(key)) return false;
    keys_.push_back(key);
    return true;
  }
  [[nodiscard]] bool has(std::string_view key) const { return std::ranges::contains(keys_, key); }

 private:
  std::vector<std::string> keys_;
};

class ProblemReader {
 public:
  ProblemReader(std::string_view text, std::string_view source) : json_(text), source_(source) {}

  Problem read() {
    try {
      if (!json_.at('{')) {
        refuse("it is not a JSON object in UTF-8",
               "pass a problem file, such as `paretest export --json` prints");
      }
      json_.object([&](const std::string& key) { read_top_field(key); });
      field_.clear();
      json_.expect_end();
    } catch (const MalformedJson& error) {
      refuse(error.what(), "mend the JSON there, or copy or export the file again");
    }
    check_header();
    for (test_ = 0; *test_ < problem_.tests.size(); ++*test_) {
      check_range("covers", problem_.tests[*test_].covers, "requirements", requirement_count_);
      check_range("faults", problem_.tests[*test_].faults, "faults", problem_.fault_count);
    }
    problem_.weights.resize(requirement_count_, 1);
    return std::move(problem_);
  }

 private:
  void read_top_field(const std::string& key) {
    constexpr std::array known{"format", "requirements", "faults", "weights", "labels", "tests"};
    if (!enter_field(key, known, top_keys_)) {
      json_.skip();
    } else if (key == "format") {
      check_format(text());
    } else if (key == "requirements") {
      requirement_count_ = number(0, max_requirements);
    } else if (key == "faults") {
      problem_.fault_count = number(0, max_faults);
    } else if (key == "weights") {
      Weight total = 0;
      list([&] { problem_.weights.push_back(summand(1, total, max_total_weight)); });
    } else if (key == "labels") {
      list([&] { problem_.labels.push_back(text()); });
    } else {
      list([&] { read_test(); });
    }
    field_.clear();
  }

  void read_test() {
    if (std::ssize(problem_.tests) == max_tests) {
      refuse(fmt::format("there are more than {} tests", max_tests), "split the suite");
    }
    test_ = problem_.tests.size();
    ProblemTest& test = problem_.tests.emplace_back();
    field_.clear();
    if (!json_.at('{')) refuse("expected an object, found " + json_.skip());
    KeySet keys;
    json_.object([&](const std::string& key) {
      constexpr std::array known{"name", "cost", "covers", "faults"};
      if (!enter_field(key, known, keys)) {
        json_.skip();
      } else if (key == "name") {
        test.name = text();
      } else if (key == "cost") {
        test.cost = summand(0, total_cost_, max_total_cost);
      } else if (key == "covers") {
        test.covers = indexes(max_requirements);
      } else {
        test.faults = indexes(max_faults);
      }
      field_.clear();
    });
    for (const char* key : {"name", "cost", "covers"}) require(keys, key);
    if (!flaw_.empty()) refuse(flaw_);
    test_.reset();
    field_ = "tests";
  }

  /// Whether the value of `key` is one to read.
  template <typename Keys>
  bool enter_field(const std::string& key, const Keys& known, KeySet& met) {
    if (!std::ranges::contains(known, key)) return false;
    field_ = key;
    if ((key == "faults" || key == "weights" || key == "labels") && json_.at('n')) return false;
    if (!met.add(key)) flag("it is given twice");
    return true;
  }

  template <typename ReadItem>
  void list(ReadItem read_item) {
    if (json_.at('[')) return json_.list(read_item);
    flag("expected a list, found " + json_.skip());
  }

  std::string text() {
    if (json_.at('"')) return json_.text();
    flag("expected text, found " + json_.skip());
    return {};
  }

  std::int64_t number(std::int64_t least, std::int64_t most) {
    if (const auto value = json_.whole_number(least, most)) return *value;
    flag_number(least, most);
    return least;
  }

  [[gnu::noinline]] void flag_number(std::int64_t least, std::int64_t most) {
    flag(fmt::format("expected a whole number from {} to {}, found {}", least, most, json_.skip()));
  }

  /// Reads a number and adds it to `total`, which may not pass `limit`.
  std::int64_t summand(std::int64_t least, std::int64_t& total, std::int64_t limit) {
    const std::int64_t value = number(least, limit);
    if (value > limit - total) {
      flag(fmt::format("the sum overflows the limit of {}", limit));
      return least;
    }
    total += value;
    return value;
  }

  std::vector<std::uint32_t> indexes(std::int64_t limit) {
    scratch_.clear();
    list([&] { scratch_.push_back(number(0, limit - 1)); });
    if (std::ranges::adjacent_find(scratch_, std::greater_equal{}) != scratch_.end()) {
      sort_unique(scratch_);
    }
    return scratch_;
  }

  void check_format(const std::string& format) {
    if (format == problem_format) return;
    refuse(fmt::format("expected \"{}\", found \"{:.40}\"", problem_format, format),
           "use the Paretest that wrote this file, or export it again");
  }

  void check_header() {
    for (const char* key : {"format", "requirements", "tests"}) require(top_keys_, key);
    for (const auto& [key, size] : {std::pair{"weights", problem_.weights.size()},
                                    std::pair{"labels", problem_.labels.size()}}) {
      if (!top_keys_.has(key) || size == requirement_count_) continue;
      field_ = key;
      refuse(fmt::format("its length is {}, but \"requirements\" is {}", size, requirement_count_),
             "give one for each requirement, or leave the list out");
    }
  }

  void check_range(const char* field, const std::vector<std::uint32_t>& indexes,
                   const char* count_field, std::size_t count) {
    if (indexes.empty() || indexes.back() < count) return;
    field_ = field;
    refuse(fmt::format("index {} is out of range, as the file's \"{}\" is {}", indexes.back(),
                       count_field, count),
           fmt::format("count indexes from 0, or raise \"{}\"", count_field));
  }

  void require(const KeySet& met, const char* key) {
    if (met.has(key)) return;
    field_ = key;
    flag("it is missing");
  }

  /// A flaw within a test is held until the test's end, as its name may come last.
  void flag(const std::string& flaw) {
    if (!test_) refuse(flaw);
    if (!flaw_.empty()) return;
    flaw_ = flaw;
    flawed_field_ = field_;
  }

  [[noreturn]] void refuse(const std::string& cause,
                           const std::string& next_step = "correct the file there") const {
    std::string place(source_);
    if (test_) {
      const std::string& name = problem_.tests[*test_].name;
      place += fmt::format(": test {}", *test_);
      if (!name.empty()) place += fmt::format(" ({:.200})", name);
    }
    const std::string& field = flaw_.empty() ? field_ : flawed_field_;
    if (!field.empty()) place += fmt::format(": field \"{}\"", field);
    throw UserError{ExitCode::bad_input, place + ": " + (flaw_.empty() ? cause : flaw_), next_step};
  }

  JsonCursor json_;
  std::string_view source_;
  Problem problem_;
  KeySet top_keys_;
  std::size_t requirement_count_ = 0;
  Cost total_cost_ = 0;
  std::vector<std::uint32_t> scratch_;

  std::optional<std::size_t> test_;  ///< The test being read.
  std::string field_;                ///< The field being read.
  std::string flaw_;
  std::string flawed_field_;
};

}  // namespace

Problem parse_problem(std::string_view text, std::string_view source) {
  return ProblemReader(text, source).read();
}

Problem read_problem(const fs::path& path) {
  std::error_code unsized;
  if (const auto size = fs::file_size(path, unsized); !unsized && size > max_file_bytes) {
    throw UserError{ExitCode::bad_input,
                    fmt::format("{} is larger than the limit of 2 GiB", path.string()),
                    "split the suite, or use functions rather than lines as requirements"};
  }
  return parse_problem(read_file(path), path.string());
}

}  // namespace paretest
