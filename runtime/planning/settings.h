#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/units.h"

namespace paretest {

enum class BudgetKind { all, affected, time, percent, instructions };

struct Budget {
  BudgetKind kind = BudgetKind::all;
  double amount = 0;  ///< Microseconds, percent or instructions.
  std::string text;   ///< As typed, in lower case and without spaces.
};

/// Reads "30s", "1m30s", "10%", "2e9instr", "affected" or "all". Empty is "all".
/// Throws UserError for anything else.
[[nodiscard]] Budget parse_budget(std::string_view text);

/// One job's share of a plan.
struct Shard {
  std::size_t index = 0;  ///< From 0.
  std::size_t count = 1;
};

/// Reads "2/4". Empty is the whole plan. Throws UserError for anything else.
[[nodiscard]] Shard parse_shard(std::string_view text);

/// Reads the number of runs that prune keeps. Nothing if `text` is empty. Throws UserError.
[[nodiscard]] std::optional<std::uint64_t> parse_run_count(std::string_view text);

/// Reads "12h", "90d" or "8w". Nothing if `text` is empty. Throws UserError for anything else.
[[nodiscard]] std::optional<Microseconds> parse_age_us(std::string_view text);

/// Reads the value of an on-or-off setting called `name`. Empty is off. Throws UserError.
[[nodiscard]] bool parse_switch(std::string_view name, std::string_view text);

}  // namespace paretest
