#include "planning/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>

#include "support/text.h"
#include "support/user_error.h"

namespace paretest {
namespace {

constexpr double largest_amount = 1e18;
constexpr double longest_us = 366 * 24 * 3600e6;
constexpr std::size_t most_shards = 10'000;

struct TimeUnit {
  std::string_view name;
  double us;
};

constexpr std::array<TimeUnit, 15> time_units = {{{"ms", 1e3},
                                                  {"s", 1e6},
                                                  {"sec", 1e6},
                                                  {"secs", 1e6},
                                                  {"second", 1e6},
                                                  {"seconds", 1e6},
                                                  {"m", 60e6},
                                                  {"min", 60e6},
                                                  {"mins", 60e6},
                                                  {"minute", 60e6},
                                                  {"minutes", 60e6},
                                                  {"h", 3600e6},
                                                  {"hr", 3600e6},
                                                  {"hour", 3600e6},
                                                  {"hours", 3600e6}}};

/// Takes an unsigned number from the front of `text`.
template <typename Number>
std::optional<Number> take_number(std::string_view& text) {
  if (text.empty() || text[0] == '-' || std::isalpha(static_cast<unsigned char>(text[0])) != 0) {
    return std::nullopt;
  }
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

/// Reads amounts of ever smaller units, such as "1m30s".
std::optional<double> parse_duration_us(std::string_view text) {
  double total_us = 0;
  for (double previous_us = largest_amount; !text.empty();) {
    const std::optional<double> amount = take_number<double>(text);
    const std::string_view name = text.substr(0, text.find_first_of("0123456789."));
    const auto* const unit =
        std::ranges::find_if(time_units, [&](const TimeUnit& known) { return known.name == name; });
    if (!amount || unit == time_units.end() || unit->us >= previous_us) return std::nullopt;
    total_us += *amount * unit->us;
    previous_us = unit->us;
    text.remove_prefix(name.size());
  }
  return total_us;
}

}  // namespace

Budget parse_budget(std::string_view text) {
  const std::string typed = folded(text);
  if (typed.empty() || typed == "all") return {BudgetKind::all, 0, "all"};
  if (typed == "affected") return {BudgetKind::affected, 0, typed};
  const auto refused = [&](std::string_view cause, std::string next_step) {
    return UserError{ExitCode::usage, fmt::format("the budget \"{}\" {}", text, cause),
                     std::move(next_step)};
  };

  std::string_view unit = typed;
  const std::optional<double> amount = take_number<double>(unit);
  if (amount && unit.empty()) {
    throw refused("has no unit, so it is ambiguous",
                  fmt::format("write {0}s, {0}% or {0}instr", typed));
  }
  if (amount && unit == "%") {
    if (*amount > 100) throw refused("is more than the whole suite", "write at most 100%");
    return {BudgetKind::percent, *amount, typed};
  }
  if (amount && (unit == "instr" || unit == "instructions")) {
    if (*amount > largest_amount) throw refused("is too large", "write at most 1e18instr, or all");
    return {BudgetKind::instructions, *amount, typed};
  }
  if (const std::optional<double> duration_us = parse_duration_us(typed)) {
    if (*duration_us > longest_us) throw refused("is over a year", "write less, or all");
    return {BudgetKind::time, *duration_us, typed};
  }
  throw refused("is not one that Paretest knows",
                "write a time (500ms, 30s, 1m30s, 2h), a share of the suite's time (10%), a number "
                "of instructions (2e9instr), affected, or all");
}

Shard parse_shard(std::string_view text) {
  const std::string typed = folded(text);
  if (typed.empty()) return {};
  std::string_view rest = typed;
  const std::size_t number = take_number<std::size_t>(rest).value_or(0);
  if (rest.starts_with('/')) {
    rest.remove_prefix(1);
    const std::size_t count = take_number<std::size_t>(rest).value_or(0);
    if (rest.empty() && number >= 1 && number <= count && count <= most_shards) {
      return {number - 1, count};
    }
  }
  throw UserError{
      ExitCode::usage, fmt::format("the shard \"{}\" is not a job of a matrix", text),
      fmt::format("write i/n, such as 2/4, with i from 1 to n and n at most {}", most_shards)};
}

std::optional<std::uint64_t> parse_run_count(std::string_view text) {
  std::string_view rest = text;
  const std::optional<std::uint64_t> count = take_number<std::uint64_t>(rest);
  if (rest.empty()) return count;
  throw UserError{ExitCode::usage, fmt::format("\"{}\" is not a number of runs", text),
                  "write a whole number, such as 200"};
}

std::optional<Microseconds> parse_age_us(std::string_view text) {
  constexpr double day_us = 24 * 3600e6;
  const std::string typed = folded(text);
  if (typed.empty()) return std::nullopt;
  std::string_view unit = typed;
  std::optional<double> age_us = take_number<double>(unit);
  if (age_us && (unit == "d" || unit == "day" || unit == "days")) {
    *age_us *= day_us;
  } else if (age_us && (unit == "w" || unit == "week" || unit == "weeks")) {
    *age_us *= 7 * day_us;
  } else if (unit != "m") {  // It could as well mean months.
    age_us = parse_duration_us(typed);
  } else {
    age_us.reset();
  }
  if (age_us) return static_cast<Microseconds>(std::min(*age_us, largest_amount));
  throw UserError{ExitCode::usage,
                  fmt::format("the age \"{}\" is not one that Paretest knows", text),
                  "write hours, days or weeks, such as 12h, 90d or 8w"};
}

bool parse_switch(std::string_view name, std::string_view text) {
  const std::string typed = folded(text);
  for (const char* on : {"1", "on", "true", "yes"}) {
    if (typed == on) return true;
  }
  for (const char* off : {"", "0", "off", "false", "no"}) {
    if (typed == off) return false;
  }
  throw UserError{ExitCode::usage, fmt::format("{} is \"{}\"", name, text), "write 1 or 0"};
}

}  // namespace paretest
